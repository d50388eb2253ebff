// Finds the loops in which a work-item may wait for another, and lets it stall there.
#pragma once

#include <vector>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
} // namespace llvm

namespace weft::compiler {

class Job;
class Passes;

/// A loop whose end may be up to somebody else.
struct WaitingLoop {
  llvm::BasicBlock *Header = nullptr;
  std::vector<llvm::BasicBlock *> Entries; ///< Its predecessors outside the loop.
  llvm::Instruction *Poll = nullptr;       ///< A read through which the news would come.
  /// All that decides whether it goes on: what it carries from round to round, and what it reads.
  std::vector<llvm::Instruction *> Inputs;
  bool HasBarrier = false;
};

/// A loop may wait if its exit depends, by data, by control or through memory, on something that observesOthers, unless
/// it only repeats a compare-and-exchange that another has got in the way of. It may also wait if it reads shared
/// memory, and either passes a fence or does nothing itself that could end it.
///
/// Requires: variables in registers, and no load hoisted from a loop yet. May simplify the kernel.
std::vector<WaitingLoop> findWaitingLoops(llvm::Function &Kernel, Passes &Run);

/// Starts each loop's rounds with a WaitCall, which no access to memory crosses. A work-item stalls when a round has
/// left the loop's inputs as they were, and in any case now and then. The reference stalls only where it would
/// otherwise hang, and so keeps its order.
void insertWaits(const std::vector<WaitingLoop> &Loops, Passes &Run, Job &Work);

} // namespace weft::compiler
