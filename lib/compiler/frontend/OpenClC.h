#pragma once

#include "weft/abi/Requests.h"

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace weft::compiler {

struct BuildOptions;

/// Runs Clang in memory. Gives null if there was an error, and in any case sets the result's log and dependencies.
std::unique_ptr<llvm::Module> compileOpenClC(const abi::CompileRequest &Request, const BuildOptions &Options,
                                             llvm::LLVMContext &Context, abi::BuildResult &Result);

} // namespace weft::compiler
