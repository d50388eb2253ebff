#pragma once

#include "Accesses.h"

namespace weft::compiler {

inline constexpr uint32_t TaintChecks = abi::setOf({abi::Check::Uninitialized, abi::Check::FollowUnwritten});

/// Gives local and private objects a shadow, where the check is asked for. Variables that vague pointers could mistake
/// for each other are doubled too, which keeps them apart.
void layOutShadows(Probes &Work, const PointsTo &Origins, llvm::ArrayRef<Access> Accesses);

/// Follows uninitialised values through memory and arithmetic. One is reported when it decides a branch, is part of an
/// address, is combined with those of other work-items, or is stored where it has no shadow. Copying it is no error.
///
/// Requires: the accesses are guarded. Branches are the program's own.
void checkInitialization(Probes &Work, const PointsTo &Origins, llvm::ArrayRef<Access> Accesses,
                         const llvm::SmallPtrSetImpl<llvm::Instruction *> &Branches);

} // namespace weft::compiler
