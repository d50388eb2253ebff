// Turns marks into calls of the runtime.
#pragma once

#include "Probes.h"

namespace weft::compiler {

/// Marks that run one after another, in the order of the kernel.
using MarkRuns = std::vector<llvm::SmallVector<llvm::CallInst *>>;

/// Requires: no guard has split a block yet.
MarkRuns findRuns(llvm::ArrayRef<llvm::Instruction *> All, llvm::StringRef Mark);

/// A run of rules shares one test.
void reportRules(Probes &Work, const MarkRuns &Rules);

/// For the copies that a work-item has not waited for when it ends, and for their arguments.
void reportCopies(Probes &Work, llvm::ArrayRef<llvm::Instruction *> All);

/// Tells of all atomics on global memory, if any of them may have less than the device's scope.
void reportScopes(Probes &Work, llvm::ArrayRef<llvm::Instruction *> All);

void reportCoverage(Probes &Work, const MarkRuns &Places);

} // namespace weft::compiler
