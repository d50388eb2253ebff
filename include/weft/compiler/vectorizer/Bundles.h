#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <deque>

namespace llvm {
class BasicBlock;
class Instruction;
class Value;
} // namespace llvm

namespace weft::compiler {

struct AccessGroup;
class ShapeAnalysis;
class Structure;

/// Instructions of one block that do the same to neighbouring elements, such as the channels of a pixel. One vector
/// holds them all, lane after lane, as they lie in memory.
struct Bundle {
  llvm::SmallVector<llvm::Value *, 4> Members;
  llvm::Instruction *Last;

  llvm::SmallVector<llvm::Value *, 4> operands(unsigned Index) const;
  llvm::SmallVector<llvm::Value *, 4> incomingFrom(const llvm::BasicBlock *Block) const;
};

/// Grows bundles from the loads and stores of neighbours, as in Larsen and Amarasinghe, "Exploiting Superword Level
/// Parallelism", PLDI 2000. It keeps those webs that save more transpositions than they need.
class Bundles {
public:
  Bundles() = default;
  Bundles(const Structure &Graph, const ShapeAnalysis &Shapes, const std::deque<AccessGroup> &Groups);

  /// Whether the group's elements can be moved as one bundle.
  static bool maySpan(const AccessGroup &Group);

  bool empty() const { return BundleOf.empty(); }
  const Bundle *of(const llvm::Value *V) const { return BundleOf.lookup(V); }
  /// The bundle with just these members, in this order; or null.
  const Bundle *exactly(llvm::ArrayRef<llvm::Value *> Values) const;
  /// The bundle of as many members that all these are from, in any order; or null.
  const Bundle *sourceOf(llvm::ArrayRef<llvm::Value *> Values) const;

private:
  class Grower;

  std::deque<Bundle> All;
  llvm::DenseMap<const llvm::Value *, const Bundle *> BundleOf;
};

} // namespace weft::compiler
