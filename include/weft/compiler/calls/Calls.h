// Brings routines into the form in which they can be widened. See ir/Routines.h.
#pragma once

#include "weft/abi/Schedule.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

class Job;
class Passes;

/// Replaces each call that the kernel reaches by one of a version of its routine that takes and gives only scalars.
///
/// A small private variable whose address goes nowhere else is passed as the values that the routine reads, and comes
/// back as those that it changes. Both sides then keep it in registers, and its fields keep their shapes. A routine
/// gets one version for each way in which its callers pass such variables. Optimize runs on each before its unused
/// parameters are dropped.
///
/// Requires: a kernel that takes its queries as parameters.
/// Ensures:  so does each routine. A call passes poison for those that its routine does not ask.
void bindCalls(llvm::Function &Kernel, Passes &Run, const Job &Work,
               llvm::function_ref<void(llvm::Function &)> Optimize);

/// Moves each loop that is not to run in lanes into a routine with its mode. Modes lists the loops in preorder. Returns
/// whether there are new calls to bind.
///
/// Requires: a normalised kernel, and no barrier, collective or wait in such a loop.
bool extractLoops(llvm::Function &Kernel, llvm::ArrayRef<abi::LoopMode> Modes, Job &Work);

} // namespace weft::compiler
