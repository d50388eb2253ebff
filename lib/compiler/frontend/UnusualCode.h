#pragma once

namespace llvm {
class Instruction;
} // namespace llvm

namespace weft::compiler {

/// Whether the instruction comes from one of Clang's extensions for which there may be neither machine code nor a
/// helper, such as another CPU's intrinsic or an atomic operation on a misaligned address.
bool isUnusual(const llvm::Instruction &I);

} // namespace weft::compiler
