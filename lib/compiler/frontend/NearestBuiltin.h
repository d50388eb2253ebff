#pragma once

#include <llvm/ADT/StringRef.h>

namespace weft::compiler {

/// The library's symbol for a builtin as the SPIR-V translator mangles it, or nothing. SPIR-V has no qualifiers,
/// enumerations or signed types, so the translator's guess at them may name an overload that OpenCL C lacks.
llvm::StringRef nearestBuiltin(llvm::StringRef Symbol);

} // namespace weft::compiler
