#pragma once

#include "weft/abi/Program.h"

namespace llvm {
class Module;
} // namespace llvm

namespace weft::compiler {

/// A digest for each kernel of an executable, of all that it reaches and of nothing else, in time linear in the module.
/// Gives none if the module holds anything that they would not cover, such as debug information.
std::vector<abi::KernelDigest> digestKernels(const llvm::Module &M, const abi::ProgramDescription &Program);

} // namespace weft::compiler
