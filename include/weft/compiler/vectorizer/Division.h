#pragma once

#include <llvm/IR/Instruction.h>

namespace llvm {
class IRBuilderBase;
} // namespace llvm

namespace weft::compiler {

/// Longs can be divided in floating point if they are not negative and fit so many bits.
inline constexpr unsigned DivisibleBits = 50;

/// Divides a vector of integers, or takes the remainder, in floating point: x86 has no vector integer division. The
/// divisor is a vector, or a scalar for all lanes. Never traps.
llvm::Value *divideLanes(llvm::IRBuilderBase &B, llvm::Instruction::BinaryOps Opcode, llvm::Value *Dividend,
                         llvm::Value *Divisor);

} // namespace weft::compiler
