#pragma once

#include <llvm/Support/Error.h>

#include <set>
#include <string>

namespace weft::compiler {

/// The paths of the libraries that define what an object file leaves undefined.
///
/// A kernel may use SLEEF, and the helpers in LLVM's table of those that it calls in place of a missing instruction.
/// Any other symbol is an error, even if the host defines it.
llvm::Expected<std::set<std::string>> librariesFor(llvm::StringRef Object);

} // namespace weft::compiler
