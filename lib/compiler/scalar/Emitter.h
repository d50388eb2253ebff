#pragma once

#include "Marks.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IntrinsicInst.h>

#include <map>

namespace weft::compiler::scalar {

/// Turns a lowered kernel into steps. Each scalar of a vector or a struct has a register of its own.
class Emitter {
public:
  /// The kernel must be as Passes::normalize leaves it.
  explicit Emitter(llvm::Function &Source) : Source(Source), Layout(Source.getDataLayout()) {}

  Kernel run();

private:
  using Register = uint32_t;
  using Registers = llvm::SmallVector<Register, 4>;

  struct Leaf {
    llvm::Type *Ty;
    uint64_t Offset;
  };

  // EmitterValues.cpp
  void addLeaves(llvm::Type *Ty, uint64_t Offset, llvm::SmallVectorImpl<Leaf> &Into) const;
  llvm::SmallVector<Leaf, 4> leavesOf(llvm::Type *Ty) const;
  uint8_t widthOf(llvm::Type *Ty) const;
  uint64_t bitsOf(llvm::Constant &Scalar);
  uint64_t addressOf(llvm::GlobalVariable &Global);
  Register constant(uint64_t Bits);
  Registers fresh(llvm::Type *Ty);
  Registers registersOf(llvm::Value *V);
  uint32_t nameOf(llvm::StringRef Name);
  uint32_t lineOf(const llvm::Instruction &I);

  // Emitter.cpp
  void refuse(const llvm::Twine &What);
  Register emit(Step Next);
  Register integer(Op Code, uint8_t Width, Register A, Register B = 0, uint8_t Flags = 0);
  Register compare(uint8_t Relations, uint8_t Width, Register A, Register B, uint8_t Flags = 0);
  Register select(uint8_t Width, Register Condition, Register A, Register B, uint8_t Flags = 0);
  Register resize(Register A, uint8_t From, uint8_t To, uint8_t Flags = 0);
  Register offset(Register Address, uint64_t Bytes);
  /// Emits the pattern for each component, with that component of each operand.
  Registers eachComponent(llvm::Instruction &I, Step Pattern, unsigned Operands);
  void emitBlocks(const llvm::LoopInfo &Loops, const llvm::Loop *Within, llvm::ArrayRef<llvm::BasicBlock *> Order);
  void emitBlock(llvm::BasicBlock &Block);
  uint32_t edge(llvm::BasicBlock &From, llvm::BasicBlock &To);
  Registers emitInstruction(llvm::Instruction &I);
  Registers emitArithmetic(llvm::Instruction &I);
  Registers emitMove(llvm::Instruction &I);
  Registers emitBitCast(llvm::Instruction &I);
  Registers emitAddress(llvm::GetElementPtrInst &I);
  Registers emitAccess(llvm::Instruction &I);
  Registers emitAtomic(llvm::AtomicRMWInst &I);

  // EmitterCalls.cpp
  Registers emitCall(llvm::CallInst &Call);
  Registers emitIntrinsic(llvm::IntrinsicInst &Call);
  Registers emitReduction(llvm::IntrinsicInst &Call);
  Register emitClassTest(Register X, llvm::Type &Ty, unsigned Classes);
  Register emitComposed(llvm::IntrinsicInst &Call, uint8_t Width, llvm::ArrayRef<Register> Operands);
  Registers function(llvm::Instruction &I, llvm::StringRef Name, unsigned Operands);

  llvm::Function &Source;
  const llvm::DataLayout &Layout;
  Kernel Made{.Lines = {{}}};
  uint32_t Line = 0;
  llvm::DenseMap<llvm::Value *, Registers> Values;
  llvm::DenseMap<llvm::PHINode *, Registers> Arrivals; ///< Where edges leave the next value of each phi.
  llvm::DenseMap<llvm::BasicBlock *, uint32_t> Starts;
  std::vector<llvm::BasicBlock *> Targets; ///< Of each edge.
  std::map<uint64_t, Register> Constants;
  llvm::DenseMap<llvm::GlobalVariable *, uint64_t> Addresses;
  std::map<std::pair<const llvm::DIFile *, unsigned>, uint32_t> Lines;
  std::map<const llvm::DIFile *, llvm::DenseMap<uint64_t, llvm::StringRef>> Texts;
};

inline uint8_t kindOf(const llvm::Type *Ty) { return Ty->isFPOrFPVectorTy() ? IsFloat : 0; }

} // namespace weft::compiler::scalar
