#pragma once

#include "reference/Intrinsic.h"
#include "weft/abi/InstructionSet.h"

#include <deque>

namespace llvm {
class Function;
} // namespace llvm

namespace weft::differential {

/// Turns a lowered kernel's intrinsics into calls of the machine's hooks, which point into Calls, and makes it report
/// its accesses, its backward branches and its signed overflows. Its arithmetic and its control flow stay as they are.
void instrument(llvm::Function &Kernel, const abi::InstructionFacts &Cpu, std::deque<Intrinsic> &Calls);

} // namespace weft::differential
