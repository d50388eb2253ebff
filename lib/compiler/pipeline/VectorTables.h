#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

/// Stores a vector of several registers once where a block reads its elements at computed indices, as a sub-group's
/// shuffle does. The back end would store it again for each element, and take quadratic time to schedule that.
///
/// Runs last, when every index that can be a constant is one.
void storeIndexedVectorsOnce(llvm::Function &F, unsigned RegisterBits);

} // namespace weft::compiler
