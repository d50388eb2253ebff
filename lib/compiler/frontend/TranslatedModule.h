#pragma once

#include "SpirVHints.h"

#include <llvm/Support/Error.h>

namespace llvm {
class Module;
} // namespace llvm

namespace weft::compiler {

/// Removes the differences between the SPIR-V translator's IR and Clang's, and verifies the result.
llvm::Error adaptTranslatedModule(llvm::Module &M, const HostNames &Names);

} // namespace weft::compiler
