// What can be foreseen of a function's runs, whatever the schedule.
#pragma once

#include "weft/compiler/ir/ShapeAnalysis.h"

namespace llvm {
class ScalarEvolution;
} // namespace llvm

namespace weft::compiler {

/// How a value differs from one work-item to the next.
enum class Spread : uint8_t {
  Same,
  Orderly, ///< It follows from the ids by integer arithmetic, so neighbours mostly branch alike.
  Erratic,
};

class Behaviour {
public:
  /// The chance that a block runs, where each loop counts as one round.
  struct Chance {
    double Item = 0;
    double Vector = 0; ///< That any work-item of many does.
  };

  struct LoopFacts {
    llvm::SmallVector<llvm::BasicBlock *, 4> OwnBlocks; ///< Without those of inner loops, in order.
    double Rounds = 1;
    bool IsRagged = false;       ///< Work-items leave it in no pattern.
    bool HasCommonEnd = false;   ///< All that are left leave at once, so none stays far longer than the others.
    bool Synchronizes = false;   ///< It has a barrier, a collective or a wait.
    bool SharesWrites = false;   ///< It may hand data to other lanes.
    bool HasDenseRounds = false; ///< Successive rounds could fill a vector, and give the same bits.
  };

  /// Parameters is empty for a kernel.
  Behaviour(llvm::Function &F, llvm::ArrayRef<Spread> Parameters);

  Spread spreadOf(const llvm::Value *V) const { return Spreads.lookup(V); }
  bool isCounter(const llvm::Value *V) const { return Counters.contains(V); }
  /// Whether work-items part at the block's end in no pattern.
  bool scatters(const llvm::BasicBlock &Block) const { return spreadOf(Block.getTerminator()) == Spread::Erratic; }
  Chance chanceOf(const llvm::BasicBlock *Block) const { return Chances.lookup(Block); }
  /// Of the work-items at a two-way branch, those that go this way.
  double shareOf(const llvm::BasicBlock &From, const llvm::BasicBlock *To) const;
  /// Null stands for the function's own blocks.
  const LoopFacts &factsOf(const llvm::Loop *L) const { return Facts.find(L)->second; }

  Structure Graph;

private:
  void describeLoops();
  Spread spreadAfter(const llvm::Instruction &I) const;
  void findSpreads();
  void findChances();
  Chance chanceOfEdge(const llvm::BasicBlock *From, const llvm::BasicBlock *To) const;

  llvm::DenseMap<const llvm::Value *, Spread> Spreads;
  llvm::DenseSet<const llvm::Value *> Counters;
  llvm::DenseMap<const llvm::BasicBlock *, Chance> Chances;
  llvm::DenseMap<const llvm::Loop *, LoopFacts> Facts;
  llvm::DenseMap<const llvm::Loop *, unsigned> ExitCounts;
};

} // namespace weft::compiler
