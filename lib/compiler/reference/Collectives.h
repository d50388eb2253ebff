#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

class Job;

/// Writes the collectives whose order matters as plain steps, so that it does not depend on how they would be widened.
/// Those are the floating-point ones; and the group's scans and broadcasts, if its work-items will be renumbered.
///
/// Ensures: the `local` variables that this adds come after the kernel's own.
void spellOutCollectives(llvm::Function &Kernel, const Job &Work);

} // namespace weft::compiler
