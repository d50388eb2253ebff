#pragma once

#include "weft/abi/Requests.h"

#include <llvm/Support/Error.h>

#include <memory>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace weft::compiler {

/// Specializes and validates a module, and has Khronos's translator turn it into IR that is like Clang's.
llvm::Expected<std::unique_ptr<llvm::Module>> translateSpirV(const abi::CompileRequest &Request,
                                                             llvm::LLVMContext &Context);

} // namespace weft::compiler
