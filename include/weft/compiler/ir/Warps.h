// Work-items that stay in step, as those of a GPU's warp do. Older kernels count on that in place of barriers.
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace weft::abi {
struct GenerateRequest;
} // namespace weft::abi

namespace weft::compiler {

/// Whether the semantics ask for warps, and the kernel has a means by which their work-items would talk.
bool runsInWarps(const llvm::Function &Kernel, const abi::GenerateRequest &Request);

/// Puts barriers of the sub-group between the accesses to one object that no barrier of the group parts, and where
/// paths meet. They cost nothing, but keep LLVM from moving one work-item's read past another's write.
void keepWarpsInStep(llvm::Function &Kernel);

} // namespace weft::compiler
