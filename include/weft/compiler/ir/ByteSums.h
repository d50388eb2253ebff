#pragma once

namespace llvm {
class Loop;
} // namespace llvm

namespace weft::compiler {

/// CPUs sum the absolute differences or the products of a whole register of bytes or shorts in one instruction. Gives
/// the bits of those elements if the loop is such a sum, and else 0.
unsigned summedElementBits(const llvm::Loop &L);

} // namespace weft::compiler
