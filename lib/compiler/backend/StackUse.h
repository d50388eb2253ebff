#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace weft::compiler {

/// The frames of all functions in an object file together, which bounds any chain of calls since none is recursive.
uint64_t stackBytesOf(llvm::StringRef Object);

} // namespace weft::compiler
