#pragma once

#include <llvm/IR/Instruction.h>

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace weft::compiler {

/// Divides a vector of integers of up to 32 bits, or takes the remainder, in floating point: x86 has no vector integer
/// division. The divisor is a vector, or a scalar for all lanes. Never traps.
llvm::Value *divideLanes(llvm::IRBuilderBase &B, llvm::Instruction::BinaryOps Opcode, llvm::Value *Dividend,
                         llvm::Value *Divisor);

} // namespace weft::compiler
