#pragma once

#include "weft/abi/Semantics.h"

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

/// The name of a builtin in the source, such as "sin" for the symbol "_Z3sinf"; empty for other symbols.
llvm::StringRef sourceName(llvm::StringRef Symbol);

/// Whether this is the name of a builtin that rounds its result.
bool isMathFunction(llvm::StringRef Name);

/// Flushes denormals and adds allowed errors, as far as the semantics ask, in a function of the program.
void varyResults(llvm::Function &F, const abi::Semantics &Meaning);

/// Changes the library's reads of images as a Semantics::Filter other than 0 asks.
void varyFilters(llvm::Function &Builtin, uint64_t Filter);

} // namespace weft::compiler
