#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

/// Where InstCombine subtracts or compares vectors of pointers that have a scalar base, it may turn that base into a
/// vector for its scalar users too. So it gets to see integers.
void computeWithAddressesAsIntegers(llvm::Function &F);

} // namespace weft::compiler
