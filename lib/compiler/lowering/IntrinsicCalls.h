#pragma once

#include "weft/abi/InstructionSet.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/Error.h>

namespace weft::compiler {

/// Emits the calls of functions that have no body: those of kernel-lib/intrinsics.h, LLVM's own, and printf.
class IntrinsicCalls {
public:
  IntrinsicCalls(llvm::IRBuilder<> &Builder, const abi::InstructionFacts &Cpu) : Builder(Builder), Cpu(Cpu) {}

  void fixImageFormat(const llvm::Argument &Image, uint32_t Format) { Formats[&Image] = Format; }

  /// Gives the value of the call, which may be a constant, or null if it has none and was dropped.
  llvm::Expected<llvm::Value *> emit(const llvm::CallInst &Original, llvm::ArrayRef<llvm::Value *> Arguments,
                                     bool RelaxedMath);

  /// Declares one of Weft's intrinsics, with the attributes that its name implies.
  static llvm::Function *declare(llvm::Module &M, llvm::StringRef Name, llvm::FunctionType *Signature);

private:
  llvm::Value *emitLlvmIntrinsic(const llvm::CallInst &Original, llvm::ArrayRef<llvm::Value *> Arguments);
  llvm::Value *emitImageFormat(llvm::Value *Descriptor);
  llvm::Value *emitPrint(llvm::Value *Format, llvm::ArrayRef<llvm::Value *> Values);
  llvm::Module &module() const { return *Builder.GetInsertBlock()->getModule(); }

  llvm::IRBuilder<> &Builder;
  const abi::InstructionFacts &Cpu;
  llvm::SmallDenseMap<const llvm::Value *, uint32_t> Formats;
};

} // namespace weft::compiler
