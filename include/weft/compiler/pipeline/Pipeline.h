#pragma once

#include "weft/abi/Requests.h"

#include <llvm/Support/Error.h>

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

/// Replaces a lowered kernel by the entry point that runs its groups in vectors. Appends an explanation to Log if
/// the request asks for one.
llvm::Expected<abi::VariantDescription> buildEntry(llvm::Function &Kernel, const abi::GenerateRequest &Request,
                                                   std::string &Log);

} // namespace weft::compiler
