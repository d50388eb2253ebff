#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <array>
#include <optional>

namespace llvm {
class Instruction;
class PHINode;
class Value;
} // namespace llvm

namespace weft::compiler {

struct Address;
class ShapeAnalysis;
class Structure;

/// Finds the integers that have no stride, but whose lanes lie at constant distances from lane 0: `id % 4`, `id / 4`,
/// the ids of a sub-group that spans rows, and all that is linear in them. It speaks of the low 32 bits, in vectors
/// whose lanes are all active.
class LanePatterns {
public:
  LanePatterns(const Structure &Graph, const ShapeAnalysis &Shapes, unsigned Width, std::array<uint32_t, 3> LocalSize);

  /// In bytes, for a short address. Empty unless they are constants.
  llvm::SmallVector<int64_t, 0> distancesOf(const Address &Place);

private:
  struct Pattern {
    llvm::SmallVector<uint32_t, 16> Distances;
    unsigned AlignBits = 0; ///< The trailing zeros that lane 0 is known to have.
  };

  std::optional<Pattern> patternOf(llvm::Value *V, unsigned Depth = 0);
  std::optional<Pattern> patternAfter(llvm::Instruction &I, unsigned Depth);
  std::optional<Pattern> patternOfPhi(llvm::PHINode &Phi, unsigned Depth);
  Pattern each(llvm::function_ref<uint32_t(unsigned Lane)> Distance, unsigned AlignBits) const;

  const Structure &Graph;
  const ShapeAnalysis &Shapes;
  unsigned Width;
  llvm::DenseMap<const llvm::Value *, std::optional<Pattern>> Known;
};

} // namespace weft::compiler
