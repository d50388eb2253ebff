// Linux reports only what all cores have, however much they differ.
#include "weft/build/HostCode.h"

#include <sys/auxv.h>
#include <sys/prctl.h>

namespace weft::build {
namespace {

bool hasAll(unsigned long Capabilities) { return (getauxval(AT_HWCAP) & Capabilities) == Capabilities; }

/// Code for SVE is made for one length of its registers, and runs at no other.
bool hasSveOf(unsigned Bits) {
  return hasAll(HWCAP_SVE) && static_cast<unsigned>(prctl(PR_SVE_GET_VL) & PR_SVE_VL_LEN_MASK) == Bits / 8;
}

} // namespace

bool canRun(abi::InstructionSet Instructions) {
  constexpr unsigned long Armv82 = HWCAP_ATOMICS | HWCAP_FPHP | HWCAP_ASIMDHP;
  switch (Instructions) {
  case abi::InstructionSet::Neon: return hasAll(HWCAP_FP | HWCAP_ASIMD);
  case abi::InstructionSet::NeonDot: return hasAll(Armv82 | HWCAP_ASIMDDP);
  case abi::InstructionSet::Sve128:
  case abi::InstructionSet::Sve256:
    return hasAll(Armv82 | HWCAP_ASIMDDP) && hasSveOf(abi::factsOf(Instructions).RegisterBits);
  case abi::InstructionSet::Sve512: return hasAll(Armv82) && hasSveOf(512);
  default: return false;
  }
}

abi::Processor hostProcessor() { return abi::Processor::Other; }

std::string diagnoseProcessor() {
  return canRun(abi::InstructionSet::Neon) ? "" : "kernels need NEON, and this CPU lacks it";
}

} // namespace weft::build
