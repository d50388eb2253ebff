#include "Configuration.h"

#include "Random.h"
#include "weft/compiler/ir/Rules.h"

namespace weft::differential {

std::string drawConfiguration(uint64_t Seed) {
  Random Dice(~Seed);
  std::string Settings = Dice.chance(50) ? "WEFT_SPECIALIZE=always" : "WEFT_SPECIALIZE=never";
  if (Dice.chance(50))
    Settings += " WEFT_VECTOR_WIDTH=" + std::to_string(Dice.pick({1, 4, 4, 8, 8, 16, 16}));
  if (Dice.chance(25))
    Settings += Dice.chance(70) || !__builtin_cpu_supports("avx2") ? " WEFT_CPU=sse4.2" : " WEFT_CPU=avx2";
  if (Dice.chance(30))
    Settings += Dice.pick({" WEFT_THREADS=1", " WEFT_THREADS=3"});

  const int PercentOff = Dice.pick({0, 10, 10, 50});
  const char *Separator = " WEFT_DISABLE=";
  for (const std::string_view Rule : compiler::RuleNames) {
    if (Dice.chance(PercentOff)) {
      Settings.append(Separator).append(Rule);
      Separator = ",";
    }
  }
  return Settings;
}

abi::InstructionSet instructionSetOf(const std::string &Configuration) {
  const bool HasFma = __builtin_cpu_supports("avx2") && Configuration.find("WEFT_CPU=sse4.2") == std::string::npos;
  return HasFma ? abi::InstructionSet::Avx2 : abi::InstructionSet::Sse42;
}

} // namespace weft::differential
