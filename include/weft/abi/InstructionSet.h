#pragma once

#include <cstdint>
#include <string_view>

namespace weft::abi {

enum class Architecture : uint8_t { X86, AArch64 };

/// Of those that a CPU can run, the last is the best.
enum class InstructionSet : uint8_t { Sse42, Avx2, Avx512, Neon, NeonDot, Sve128, Sve256, Sve512 };

struct InstructionFacts {
  InstructionSet Which;
  std::string_view Name; ///< As WEFT_CPU takes it.
  Architecture Family;
  unsigned RegisterBits;
  bool HasFma = true;
};

inline constexpr InstructionFacts InstructionSets[] = {
    {InstructionSet::Sse42, "sse4.2", Architecture::X86, 128, false},
    {InstructionSet::Avx2, "avx2", Architecture::X86, 256},
    {InstructionSet::Avx512, "avx512", Architecture::X86, 512},
    {InstructionSet::Neon, "neon", Architecture::AArch64, 128},
    {InstructionSet::NeonDot, "neon-dot", Architecture::AArch64, 128},
    {InstructionSet::Sve128, "sve128", Architecture::AArch64, 128},
    {InstructionSet::Sve256, "sve256", Architecture::AArch64, 256},
    {InstructionSet::Sve512, "sve512", Architecture::AArch64, 512}};

constexpr const InstructionFacts &factsOf(InstructionSet Instructions) {
  return InstructionSets[static_cast<size_t>(Instructions)];
}

/// What every supported CPU of this program's own architecture runs.
#ifdef __aarch64__
inline constexpr InstructionSet BaselineInstructions = InstructionSet::Neon;
#else
inline constexpr InstructionSet BaselineInstructions = InstructionSet::Sse42;
#endif

/// Whether this program's own architecture is another.
constexpr bool isForeign(InstructionSet Instructions) {
  return factsOf(Instructions).Family != factsOf(BaselineInstructions).Family;
}

} // namespace weft::abi
