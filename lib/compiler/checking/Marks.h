// The calls that markForChecks leaves for insertChecks. None returns a value.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft::compiler {

/// Takes a variable, whose contents are undefined from here on, and its name as metadata.
inline constexpr llvm::StringRef DeclarationMark = "weft.check.declaration";

/// Takes whether the divisor is zero.
inline constexpr llvm::StringRef DivisionMark = "weft.check.division";

/// Takes whether the pixel lies outside the image, whether it is written, the count of coordinates, the descriptor's
/// address, and three coordinates.
inline constexpr llvm::StringRef ImageMark = "weft.check.image";

/// Before an asynchronous copy, which the whole group must reach.
inline constexpr llvm::StringRef CopyMark = "weft.check.copy";

/// Before a function that the whole sub-group must reach.
inline constexpr llvm::StringRef SubGroupMark = "weft.check.subgroup";

} // namespace weft::compiler
