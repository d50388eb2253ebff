#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft::compiler {

/// Takes nothing.
inline constexpr llvm::StringRef LineWatch = "weft.watch.line";

/// Takes 64 bits, the variable's number and an offset in its slot.
inline constexpr llvm::StringRef ValueWatch = "weft.watch.value";

} // namespace weft::compiler
