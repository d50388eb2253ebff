// What the stages share about work-items that wait for others.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class Instruction;
} // namespace llvm

namespace weft::compiler {

/// Starts each round of a loop that may wait. Where its operand is true, the work-item stalls: others get to run.
inline constexpr llvm::StringRef WaitCall = "weft.wait";

/// A ballot among the lanes that happen to be there. Unlike a program's own, it never waits for stalled ones.
inline constexpr llvm::StringRef PresentBallot = "weft.lane.ballot.present";

bool isWait(const llvm::Instruction &I);

/// Whether the result can tell what others have done since the last barrier: a volatile or atomic read of shared
/// memory, or a call into the runtime.
bool observesOthers(const llvm::Instruction &I);

/// All that may run after one of these, up to the next barrier or collective of the group.
llvm::SetVector<llvm::Instruction *> reachedBeforeBarrier(llvm::ArrayRef<llvm::Instruction *> Sources);

} // namespace weft::compiler
