// The compiler's runtime library asks the CPU, once, as this file is loaded.
#include "weft/build/HostCode.h"

namespace weft::build {

using abi::InstructionSet;
using abi::Processor;

bool canRun(InstructionSet Instructions) {
  switch (Instructions) {
  case InstructionSet::Sse42: return __builtin_cpu_supports("x86-64-v2");
  case InstructionSet::Avx2: return __builtin_cpu_supports("x86-64-v3");
  case InstructionSet::Avx512: return __builtin_cpu_supports("x86-64-v4");
  default: return false;
  }
}

Processor hostProcessor() {
  if (__builtin_cpu_is("intel"))
    return Processor::Intel;
  // Zen brought SHA, and Zen 4 brought GFNI.
  if (!__builtin_cpu_is("amd") || !__builtin_cpu_supports("sha"))
    return Processor::Other;
  return __builtin_cpu_supports("gfni") ? Processor::ZenFrom4 : Processor::ZenUpTo3;
}

std::string diagnoseProcessor() {
  if (canRun(InstructionSet::Sse42))
    return "";
  return "kernels need a CPU of level x86-64-v2, and this one lacks SSE4.2 or another part of that; in a virtual "
         "machine, choose a newer model, as with QEMU's `-cpu host` or `-cpu max`";
}

} // namespace weft::build
