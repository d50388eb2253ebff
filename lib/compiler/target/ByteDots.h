#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class Function;
class IRBuilderBase;
class Value;
} // namespace llvm

namespace weft::compiler {

/// Gives Sum plus, in each lane, the four products of the bytes of Left and Right. All are one register of words.
using ByteDotEmitter = llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &B, bool IsSigned, llvm::Value *Sum,
                                                        llvm::Value *Left, llvm::Value *Right)>;

/// Finds those four products among the terms of each sum of vectors, whether `dot` or the program spelled them.
void combineByteDots(llvm::Function &F, unsigned RegisterLanes, ByteDotEmitter Emit);

} // namespace weft::compiler
