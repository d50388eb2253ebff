#pragma once

#include <llvm/Support/Error.h>

#include <string>

namespace weft::compiler {

/// Runs LLD in this process, and touches no folder. After a failure, LLD may be unfit to run again.
llvm::Expected<std::string> linkSharedObject(llvm::StringRef Object);

} // namespace weft::compiler
