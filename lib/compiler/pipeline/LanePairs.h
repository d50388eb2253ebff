#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

/// Takes a vector's 32-bit indices out two at a time. Moving them to scalar registers is most of the cost of a gather
/// by scalar loads, and a move of 64 bits costs no more than one of 32.
///
/// Runs last, as InstCombine would undo it.
void extractIndicesInPairs(llvm::Function &F);

} // namespace weft::compiler
