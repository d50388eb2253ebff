#pragma once

#include "weft/abi/Program.h"

#include <llvm/Support/Error.h>

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

/// Reads a kernel's name, attributes and arguments from the metadata that Clang and the SPIR-V translator both write,
/// and lays the arguments out. Fails for an argument that the device cannot take.
llvm::Expected<abi::KernelDescription> describeSignature(const llvm::Function &Kernel);

} // namespace weft::compiler
