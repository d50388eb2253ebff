#pragma once

#include "weft/abi/Semantics.h"

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

/// Flushes denormals and adds allowed errors, as far as the semantics ask, in a function of the program.
void varyResults(llvm::Function &F, const abi::Semantics &Meaning);

/// Changes the library's reads of images as a Semantics::Filter other than 0 asks.
void varyFilters(llvm::Function &Builtin, uint64_t Filter);

} // namespace weft::compiler
