#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

/// The fma that can take the place of an addition or subtraction, whose operand on this side is a product.
inline llvm::Value *fuseOperand(llvm::IRBuilderBase &B, llvm::Instruction &Sum, unsigned Side) {
  const auto *Product = llvm::cast<llvm::Instruction>(Sum.getOperand(Side));
  llvm::Value *Factor = Product->getOperand(0), *Addend = Sum.getOperand(1 - Side);
  if (Sum.getOpcode() == llvm::Instruction::FSub) {
    llvm::Value *&Negated = Side == 0 ? Addend : Factor;
    Negated = B.CreateFNeg(Negated);
  }
  return B.CreateFMA(Factor, Product->getOperand(1), Addend);
}

} // namespace weft::compiler
