// A taint says which bytes of a value are uninitialised. It has the value's form, with integers in place of all
// scalars. A byte is zero where the value's is defined, and else the tag of the read that it stems from.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace weft::compiler {

llvm::Type *taintTypeOf(llvm::Type *Ty);

/// Changes the form of a taint. It is zero exactly where the given one is, by component if both have as many.
llvm::Value *convertTaint(llvm::IRBuilderBase &B, llvm::Value *Taint, llvm::Type *To);

/// Takes two of one type, which is no aggregate.
llvm::Value *mergeTaints(llvm::IRBuilderBase &B, llvm::Value *First, llvm::Value *Second);

/// Reads the taint of a value of that type from shadow memory, and gives the tag to bytes that were never written.
llvm::Value *loadTaint(llvm::IRBuilderBase &B, llvm::Type *Ty, llvm::Value *Shadow, llvm::Align Alignment, uint8_t Tag);

/// Returns the stores.
llvm::SmallVector<llvm::Instruction *, 1> storeTaint(llvm::IRBuilderBase &B, llvm::Type *Ty, llvm::Value *Taint,
                                                     llvm::Value *Shadow, llvm::Align Alignment);

/// What global memory keeps of a taint: not its tags, which mean nothing to the next kernel, but whether each byte is
/// more than a copy of one that was never written.
llvm::Value *asLastingTaint(llvm::IRBuilderBase &B, llvm::Value *Taint, bool IsComputed);

/// The taint of what an instruction computes from its operands. Not for phis or accesses.
llvm::Value *propagateTaint(llvm::IRBuilderBase &B, llvm::Instruction &I,
                            llvm::function_ref<llvm::Value *(llvm::Value *)> TaintOf);

} // namespace weft::compiler
