#pragma once

#include "weft/compiler/ir/Shape.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

namespace weft::compiler {

/// A function's loops and dominators, and its blocks in a topological order that keeps each loop together.
class Structure {
public:
  explicit Structure(llvm::Function &F);

  llvm::Function &F;
  llvm::DominatorTree Dominators;
  llvm::LoopInfo Loops;
  llvm::SmallVector<llvm::BasicBlock *> Order;

  unsigned position(const llvm::BasicBlock *Block) const { return Positions.lookup(Block); }

private:
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Positions;
};

/// How work-items are packed into vectors.
struct Packing {
  unsigned Width = 1;
  unsigned Dimension = 0;
  bool Flattened = false;
  bool WholeRows = false;        ///< A vector's first linear id is a multiple of the width.
  bool AlignedGlobalIds = false; ///< So is its first global id.
};

/// Finds each value's shape, and where control diverges, as one optimistic fixed point.
///
/// Requires: the function is normalised. See Passes::normalize.
class ShapeAnalysis {
public:
  /// Compares the lanes of a vector: those that run together, or also those that a stall has put apart in time.
  ShapeAnalysis(const Structure &Graph, const Packing &Lanes, bool AcrossStalls = false);
  /// The same in a routine, given the shapes of all its parameters.
  ShapeAnalysis(const Structure &Graph, unsigned Width, llvm::ArrayRef<Shape> Parameters);
  /// Compares all work-items of a group.
  explicit ShapeAnalysis(const Structure &Graph);

  Shape operator()(const llvm::Value *V) const;

  /// Whether lanes may arrive here along different edges, or at different times.
  bool isJoin(const llvm::BasicBlock *Block) const { return Joins.contains(Block); }
  /// Whether lanes may leave this loop at different times or places.
  bool isDivergent(const llvm::Loop *L) const { return DivergentLoops.contains(L); }
  /// Whether every lane that entered the function is here whenever one is.
  bool isConvergent(const llvm::BasicBlock *Block) const { return !Divergent.contains(Block); }

  /// The size of an aligned block of integers that holds all lanes of a value of this shape, as a power of two; or
  /// more than MaxAlignBits.
  unsigned blockBits(Shape Value) const;

  void print(llvm::raw_ostream &Out) const;

private:
  void varyLoadsAfter(llvm::function_ref<bool(const llvm::Instruction &)> IsNews);
  void solve();
  void solveValues(llvm::SmallVectorImpl<llvm::BasicBlock *> &NewlyDivergent);
  llvm::BasicBlock *propagateDivergence(llvm::ArrayRef<llvm::BasicBlock *> Paths, llvm::Loop *Within,
                                        const llvm::BasicBlock *Source = nullptr);
  void markJoin(llvm::BasicBlock *Block);
  void markDivergent(llvm::Loop *L);

  Shape transfer(llvm::Instruction &I) const;
  Shape transferCall(llvm::Instruction &I) const;
  Shape transferArithmetic(llvm::Instruction &I) const;
  Shape transferAddress(llvm::Instruction &I) const;
  Shape transferWithinBlock(llvm::Instruction &I) const;
  Shape extend(llvm::Value *Narrow, bool Signed) const;

  const Structure &Graph;
  unsigned Width;
  bool WholeGroup;
  llvm::DenseMap<const llvm::Value *, Shape> Shapes;
  llvm::DenseSet<const llvm::BasicBlock *> Joins, Divergent, DivergentBranches;
  /// Where the paths from a divergent branch have all met again, if nothing else leads into them.
  llvm::DenseMap<const llvm::BasicBlock *, llvm::BasicBlock *> Meetings;
  llvm::DenseSet<const llvm::Loop *> DivergentLoops;
  llvm::SetVector<llvm::Instruction *> Worklist;
};

/// As a routine sees them: without alignments, so that more calls share one widened version.
llvm::SmallVector<Shape> shapesOfArguments(const llvm::CallInst &Call, const ShapeAnalysis &Shapes);

} // namespace weft::compiler
