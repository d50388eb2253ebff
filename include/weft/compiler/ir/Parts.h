// Vectors, structs and arrays, treated alike.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

inline unsigned partCount(llvm::Type *Ty) {
  if (auto *Vector = llvm::dyn_cast<llvm::FixedVectorType>(Ty))
    return Vector->getNumElements();
  return Ty->isStructTy() ? Ty->getStructNumElements() : Ty->getArrayNumElements();
}

inline llvm::Type *partType(llvm::Type *Ty, unsigned Index) {
  return Ty->getContainedType(Ty->isStructTy() ? Index : 0);
}

inline llvm::Value *partOf(llvm::IRBuilderBase &B, llvm::Value *Whole, unsigned Index) {
  return Whole->getType()->isVectorTy() ? B.CreateExtractElement(Whole, Index) : B.CreateExtractValue(Whole, Index);
}

inline llvm::Value *assemble(llvm::IRBuilderBase &B, llvm::Type *Ty, llvm::function_ref<llvm::Value *(unsigned)> Part) {
  llvm::Value *Whole = llvm::PoisonValue::get(Ty);
  for (unsigned Index = 0; Index < partCount(Ty); ++Index)
    Whole = Ty->isVectorTy() ? B.CreateInsertElement(Whole, Part(Index), Index)
                             : B.CreateInsertValue(Whole, Part(Index), Index);
  return Whole;
}

} // namespace weft::compiler
