#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft::compiler {

/// Takes nothing.
inline constexpr llvm::StringRef LineWatch = "weft.watch.line";

/// Followed by a count of bits. Takes an integer of that size, the variable's number and an offset in its slot.
inline constexpr llvm::StringRef ValueWatch = "weft.watch.i";

} // namespace weft::compiler
