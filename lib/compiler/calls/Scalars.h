// Takes values and variables apart into scalars, which a call can pass with their shapes.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <optional>

namespace weft::compiler {

struct Field {
  llvm::Type *Ty;
  uint64_t Offset;
};

/// Scalars that cover each byte of a variable, its padding too. Nothing if there are too many to pass.
std::optional<llvm::SmallVector<Field>> fieldsOf(llvm::Type *Variable, const llvm::DataLayout &Layout);

void appendScalarTypes(llvm::Type *Ty, llvm::SmallVectorImpl<llvm::Type *> &Into);
void appendScalars(llvm::IRBuilderBase &B, llvm::Value *Whole, llvm::SmallVectorImpl<llvm::Value *> &Into);
/// The reverse. Takes what it uses from the front of Scalars.
llvm::Value *assembleFrom(llvm::IRBuilderBase &B, llvm::Type *Ty, llvm::ArrayRef<llvm::Value *> &Scalars);

} // namespace weft::compiler
