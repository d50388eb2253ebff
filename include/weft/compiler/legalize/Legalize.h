// Rewrites of widened code for the code generator's sake. All but the first come after LLVM's own passes, which would
// undo them.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

class Job;
class Passes;
class Target;

/// Moves the code of a large function into new functions of bounded size, so that the time to compile it grows
/// linearly. Leaves a small function as it is.
void outlinePieces(llvm::Function &F, Passes &Run, Job &Work);

/// Takes two neighbouring indices out of a vector with one instruction, and parts them with a shift.
void extractIndicesInPairs(llvm::Function &F);

/// Stores a vector of several registers once, where a block reads elements of it at variable places. LLVM would store
/// it again for each.
void storeIndexedVectorsOnce(llvm::Function &F, unsigned RegisterBits);

/// Carries masks from block to block as vectors of 32-bit integers. Without mask registers, LLVM would pack and unpack
/// them at each branch.
///
/// Ensures: nothing may reason about the poison of masks any more.
void carryMasksAsIntegers(llvm::Function &F, unsigned RegisterBits);

/// Keeps the code generator from making branches of scalar selects, which a work-item's data decide.
void keepSelectsBranchless(llvm::Function &F, const Target &Cpu);

} // namespace weft::compiler
