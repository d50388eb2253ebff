#include "weft/build/HostCode.h"

#include "weft/settings/Settings.h"

#include <cstdio>

namespace weft::build {
namespace {

abi::InstructionSet chosenInstructions() {
  const std::optional<abi::InstructionSet> Wanted = settings().Cpu;
  if (Wanted && canRun(*Wanted))
    return *Wanted;
  if (Wanted)
    std::fputs("weft: WEFT_CPU names instructions that this CPU lacks; using the newest that it has\n", stderr);
  return bestInstructions();
}

} // namespace

abi::InstructionSet bestInstructions() {
  abi::InstructionSet Best = abi::BaselineInstructions;
  for (const abi::InstructionFacts &Each : abi::InstructionSets)
    if (canRun(Each.Which))
      Best = Each.Which;
  return Best;
}

abi::CodeOptions codeOptionsFor(abi::InstructionSet Instructions) {
  const Settings &Asked = settings();
  abi::Schedule Forced = Asked.ForcedSchedule;
  if (Asked.VectorWidth != 0)
    Forced.Width = Asked.VectorWidth;
  return {Instructions, Asked.Tuning.value_or(hostProcessor()), Forced, Asked.DisabledRules, Asked.VerifyPasses};
}

const abi::CodeOptions &hostCodeOptions() {
  static const abi::CodeOptions *const Options = new abi::CodeOptions(codeOptionsFor(chosenInstructions()));
  return *Options;
}

} // namespace weft::build
