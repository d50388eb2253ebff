// Which kernels -cl-denorms-are-zero applies to. The mode belongs to a thread, so it holds for a whole kernel or not.
#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace weft::compiler {

struct BuildOptions;

/// Takes the result of compiling or of linking, with the options of that step.
void recordFlushing(llvm::Module &M, const BuildOptions &Options);

/// Takes the permission to flush from each function that reaches one without it.
void keepDenormalsInCallers(llvm::Module &Executable);

} // namespace weft::compiler
