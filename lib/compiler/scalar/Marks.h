// A *mark* is a call that stands for one step, so that neither lowering nor LLVM's passes change it.
#pragma once

#include "weft/abi/ScalarKernel.h"

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler::scalar {

using namespace abi::scalar;

struct Mark {
  Op Code;
  unsigned Flags = 0;
  Cause Reason = Cause::Contraction; ///< Of a Widen.
  llvm::StringRef Name;              ///< Of a Function, or of the builtin that a Widen belongs to.
};

/// Works on each component of vectors. The type is the first operand's unless it is given.
llvm::Value *mark(llvm::IRBuilderBase &B, const Mark &What, llvm::ArrayRef<llvm::Value *> Operands,
                  llvm::Type *Result = nullptr);

std::optional<Mark> asMark(const llvm::Value *V);

} // namespace weft::compiler::scalar
