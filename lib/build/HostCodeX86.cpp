#include "weft/build/HostCode.h"

#include "weft/settings/Settings.h"

#include <cpuid.h>
#include <cstdio>
#include <utility>

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): glibc 2.36's header assumes C here.
#define _Bool bool
#include <sys/platform/x86.h>

namespace weft::build {
namespace {

using abi::InstructionSet;
using abi::Processor;

struct Leaf {
  unsigned A = 0, B = 0, C = 0, D = 0;
  explicit Leaf(unsigned Number) { __cpuid_count(Number, 0, A, B, C, D); }
};

bool hasAll(unsigned Bits, unsigned Wanted) { return (Bits & Wanted) == Wanted; }

/// The register files that the operating system saves.
unsigned enabledState() {
  unsigned Low = 0, High = 0;
  asm("xgetbv" : "=a"(Low), "=d"(High) : "c"(0));
  return Low;
}

/// The levels x86-64-v2, v3 and v4 of the psABI. A hypervisor makes each cpuid slow, so this asks for few leaves.
InstructionSet newestInstructions(const Leaf &Vendor, const Leaf &Basic) {
  constexpr unsigned YmmState = 0x06, ZmmState = 0xe0;
  if (Vendor.A < 7 || !hasAll(Basic.C, bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_MOVBE))
    return InstructionSet::Sse42;
  const Leaf Extended(7);
  const unsigned State = enabledState();
  if (!hasAll(State, YmmState) || !hasAll(Extended.B, bit_AVX2 | bit_BMI | bit_BMI2) ||
      !hasAll(Leaf(0x80000001).C, bit_LZCNT))
    return InstructionSet::Sse42;
  if (!hasAll(State, ZmmState) ||
      !hasAll(Extended.B, bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL))
    return InstructionSet::Avx2;
  return InstructionSet::Avx512;
}

Processor processorOf(const Leaf &Vendor, const Leaf &Basic) {
  if (Vendor.B == signature_INTEL_ebx)
    return Processor::Intel;
  const unsigned Family = (Basic.A >> 8U & 0xfU) + (Basic.A >> 20U & 0xffU);
  const unsigned Model = (Basic.A >> 4U & 0xfU) | (Basic.A >> 12U & 0xf0U);
  if (Vendor.B != signature_AMD_ebx || Family < 0x17)
    return Processor::Other;
  // Family 19h holds both Zen 3 and Zen 4.
  const bool UpTo3 = Family < 0x19 || (Family == 0x19 && (Model < 0x10 || (Model >= 0x20 && Model < 0x60)));
  return UpTo3 ? Processor::ZenUpTo3 : Processor::ZenFrom4;
}

abi::CodeOptions detect() {
  InstructionSet Instructions = newestInstructions(Leaf(0), Leaf(1));
  if (const std::optional<InstructionSet> Wanted = settings().Cpu; Wanted > Instructions)
    std::fputs("weft: WEFT_CPU names instructions that this CPU lacks; using the newest that it has\n", stderr);
  else
    Instructions = Wanted.value_or(Instructions);
  return codeOptionsFor(Instructions);
}

} // namespace

std::string diagnoseProcessor() {
  // The C library has asked already, and each process that lists its devices comes here.
  const std::pair<bool, const char *> Needed[] = {
      {CPU_FEATURE_PRESENT(SSE3), "SSE3"},     {CPU_FEATURE_PRESENT(SSSE3), "SSSE3"},
      {CPU_FEATURE_PRESENT(SSE4_1), "SSE4.1"}, {CPU_FEATURE_PRESENT(SSE4_2), "SSE4.2"},
      {CPU_FEATURE_PRESENT(POPCNT), "POPCNT"}, {CPU_FEATURE_PRESENT(CMPXCHG16B), "CMPXCHG16B"}};
  std::string Missing;
  for (const auto &[IsPresent, Name] : Needed)
    if (!IsPresent)
      Missing.append(Missing.empty() ? "" : ", ").append(Name);
  if (Missing.empty())
    return "";
  return "kernels need a CPU of level x86-64-v2, and this one lacks " + Missing +
         "; in a virtual machine, choose a newer model, as with QEMU's `-cpu host` or `-cpu max`";
}

abi::CodeOptions codeOptionsFor(InstructionSet Instructions) {
  const Settings &Asked = settings();
  abi::Schedule Forced = Asked.ForcedSchedule;
  if (Asked.VectorWidth != 0)
    Forced.Width = Asked.VectorWidth;
  return {Instructions, Asked.Tuning.value_or(processorOf(Leaf(0), Leaf(1))), Forced, Asked.DisabledRules,
          Asked.VerifyPasses};
}

const abi::CodeOptions &hostCodeOptions() {
  static const abi::CodeOptions *const Options = new abi::CodeOptions(detect());
  return *Options;
}

} // namespace weft::build
