#pragma once

#include "weft/abi/Program.h"

#include <llvm/Support/Error.h>

namespace llvm {
class Module;
} // namespace llvm

namespace weft::compiler {

/// Gives each program-scope variable an offset in the block that the runtime allocates, since every kernel is a shared
/// object of its own and cannot hold what the others must see. Their initial values move into the initializer kernel,
/// ahead of any constructors.
///
/// A constant joins them if it holds a variable's address, or a variable holds its address.
llvm::Error layOutProgramVariables(llvm::Module &M, abi::ProgramDescription &Description);

} // namespace weft::compiler
