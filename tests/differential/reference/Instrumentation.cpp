#include "reference/Instrumentation.h"

#include "reference/ArmEstimates.h"
#include "reference/Machine.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace weft::differential {
namespace {

using llvm::BasicBlock;
using llvm::CallInst;
using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;
using Action = Intrinsic::Action;

class Instrumenter {
public:
  Instrumenter(llvm::Function &Kernel, const abi::InstructionFacts &Cpu, std::deque<Intrinsic> &Calls)
      : Kernel(Kernel), Layout(Kernel.getDataLayout()), Cpu(Cpu), Calls(Calls), Builder(Kernel.getContext()) {}

  void run() {
    std::vector<Instruction *> Original;
    for (BasicBlock *Block : llvm::ReversePostOrderTraversal(&Kernel)) {
      for (Instruction &I : *Block) {
        Numbers[&I] = Original.size();
        Original.push_back(&I);
      }
      BlockNumbers[Block] = Numbers[&Block->front()];
    }
    for (Instruction *I : Original) {
      Builder.SetInsertPoint(I);
      visit(*I);
    }
    markBackEdges();
  }

private:
  /// Each loop around the block by its header, from the outside in, and then the given number. This orders places
  /// topologically, with a loop's places together.
  std::vector<uint32_t> positionIn(const BasicBlock *Block, uint32_t Number) const {
    std::vector<uint32_t> Position{Number};
    for (const llvm::Loop *L = Loops.getLoopFor(Block); L; L = L->getParentLoop())
      Position.insert(Position.begin(), BlockNumbers.lookup(L->getHeader()));
    return Position;
  }

  Value *bitsOf(Value *V) {
    if (V->getType()->isPointerTy())
      return Builder.CreatePtrToInt(V, Builder.getInt64Ty());
    const unsigned Bits = V->getType()->getPrimitiveSizeInBits();
    return Builder.CreateZExt(Builder.CreateBitCast(V, Builder.getIntNTy(Bits)), Builder.getInt64Ty());
  }

  template <typename T> Value *addressOf(T *Host) { return Builder.getInt64(reinterpret_cast<uintptr_t>(Host)); }

  /// Every hook takes at most three words. The result of one that returns nothing goes unused.
  template <typename Hook> Value *callHook(Hook *Host, llvm::ArrayRef<Value *> Words) {
    const std::vector<llvm::Type *> Types(Words.size(), Builder.getInt64Ty());
    return Builder.CreateCall(llvm::FunctionType::get(Builder.getInt64Ty(), Types, false),
                              Builder.CreateIntToPtr(addressOf(Host), Builder.getPtrTy()), Words);
  }

  Value *callMachine(const Intrinsic &Call, Value *First, Value *Second) {
    return callHook(hooks::intrinsic, {addressOf(&Calls.emplace_back(Call)), First, Second});
  }

  void require(Value *Holds, const char *Fault) { callHook(hooks::require, {bitsOf(Holds), addressOf(Fault)}); }

  Value *sizeOf(Value *V) { return Builder.getInt64(Layout.getTypeStoreSize(V->getType())); }

  void report(Value *Address, Value *Size, Access Kind) {
    if (llvm::isa<llvm::AllocaInst>(Address))
      return;
    Size = bitsOf(Size);
    auto *Private = dyn_cast<llvm::AllocaInst>(llvm::getUnderlyingObject(Address));
    if (!Private) {
      callHook(hooks::access, {bitsOf(Address), Size, Builder.getInt64(static_cast<uint64_t>(Kind))});
    } else if (Kind != Access::Wrote) {
      Value *Last = Builder.CreateSub(Builder.getInt64(*Private->getAllocationSize(Layout)), Size);
      Value *Start = bitsOf(Private);
      require(Builder.CreateICmpULE(Builder.CreateSub(bitsOf(Address), Start), Last), "a private access out of bounds");
    }
  }

  void reportStore(Instruction &Store, Value *Address, Value *Size) {
    report(Address, Size, Access::WillWrite);
    Builder.SetInsertPoint(Store.getNextNode());
    report(Address, Size, Access::Wrote);
  }

  void checkOverflow(Instruction &I) {
    const unsigned Opcode = I.getOpcode();
    const llvm::Intrinsic::ID Checked = Opcode == Instruction::Add   ? llvm::Intrinsic::sadd_with_overflow
                                        : Opcode == Instruction::Sub ? llvm::Intrinsic::ssub_with_overflow
                                                                     : llvm::Intrinsic::smul_with_overflow;
    Value *Pair = Builder.CreateBinaryIntrinsic(Checked, I.getOperand(0), I.getOperand(1));
    Value *Overflowed = Builder.CreateExtractValue(Pair, 1);
    require(Builder.CreateNot(Overflowed), "a signed overflow");
  }

  void visit(Instruction &I) {
    if (auto *Load = dyn_cast<llvm::LoadInst>(&I)) {
      report(Load->getPointerOperand(), sizeOf(Load), Load->isAtomic() ? Access::Atomic : Access::Read);
    } else if (auto *Store = dyn_cast<llvm::StoreInst>(&I)) {
      reportStore(I, Store->getPointerOperand(), sizeOf(Store->getValueOperand()));
    } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(I)) {
      report(I.getOperand(0), sizeOf(I.getOperand(1)), Access::Atomic);
    } else if (auto *Block = dyn_cast<llvm::MemIntrinsic>(&I)) {
      if (auto *Copy = dyn_cast<llvm::MemTransferInst>(Block))
        report(Copy->getRawSource(), Copy->getLength(), Access::Read);
      reportStore(I, Block->getRawDest(), Block->getLength());
    } else if (llvm::isa<llvm::UnreachableInst>(I)) {
      require(Builder.getFalse(), "unreachable code was reached");
    } else if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->getCalledFunction()->getName().starts_with("weft.")) {
      if (Value *Result = replacementOf(*Call))
        Call->replaceAllUsesWith(Result);
      Call->eraseFromParent();
    } else if (llvm::isa<llvm::AddOperator, llvm::SubOperator, llvm::MulOperator>(I) && I.hasNoSignedWrap() &&
               I.getType()->isIntegerTy()) {
      checkOverflow(I);
    }
  }

  /// SLEEF's deterministic scalar functions promise the bits of its deterministic vector ones.
  Value *callSleef(CallInst &Call, llvm::StringRef Function) {
    const auto [Stem, Accuracy] = Function.split('_');
    const bool Doubles = Call.getArgOperand(0)->getType()->isDoubleTy();
    const std::string Symbol = (Cpu.HasFma ? "Sleef_finz_" : "Sleef_cinz_") + Stem.str() + (Doubles ? "d1_" : "1_") +
                               Accuracy.str() + (Cpu.HasFma ? "purecfma" : "purec");
    return Builder.CreateCall(Kernel.getParent()->getOrInsertFunction(Symbol, Call.getFunctionType()),
                              llvm::SmallVector<Value *>(Call.args()));
  }

  Value *replacementOf(CallInst &Call) {
    llvm::StringRef Name = Call.getCalledFunction()->getName();
    if (Name.consume_front("weft.sleef."))
      return callSleef(Call, Name);
    if (Name.starts_with("weft.estimate.") && Cpu.Family == abi::Architecture::AArch64) {
      const auto Address =
          reinterpret_cast<uintptr_t>(Name.ends_with("rsqrt") ? armRsqrtEstimate : armReciprocalEstimate);
      return Builder.CreateCall(Call.getFunctionType(),
                                Builder.CreateIntToPtr(Builder.getInt64(Address), Builder.getPtrTy()),
                                Call.getArgOperand(0));
    }
    if (Name.consume_front("weft.estimate.")) {
      Value *Register = Builder.CreateVectorSplat(4, Call.getArgOperand(0));
      const auto Estimate = Name == "rsqrt" ? llvm::Intrinsic::x86_sse_rsqrt_ps : llvm::Intrinsic::x86_sse_rcp_ps;
      return Builder.CreateExtractElement(Builder.CreateIntrinsic(Estimate, {}, {Register}), uint64_t{0});
    }
    Intrinsic Meaning = Intrinsic::named(Name.str());
    Meaning.Position = positionIn(Call.getParent(), Numbers[&Call]);
    for (const llvm::Loop *L = Loops.getLoopFor(Call.getParent()); L && Meaning.OfLanes; L = L->getParentLoop())
      HeadersAroundLanes.insert(L->getHeader());
    Value *Operands[] = {Builder.getInt64(0), Builder.getInt64(0)};
    for (unsigned I = 0; I < Call.arg_size(); ++I)
      Operands[I] = bitsOf(Call.getArgOperand(I));
    Value *Result = callMachine(Meaning, Operands[0], Operands[1]);
    if (Call.getType()->isVoidTy())
      return nullptr;
    Result = Builder.CreateTrunc(Result, Builder.getIntNTy(Call.getType()->getPrimitiveSizeInBits()));
    return Builder.CreateBitCast(Result, Call.getType());
  }

  /// In a loop with operations on lanes, those wait for each other at the end of each iteration.
  void markBackEdges() {
    std::vector<std::pair<BasicBlock *, BasicBlock *>> Edges;
    for (BasicBlock &From : Kernel)
      for (BasicBlock *To : llvm::SmallSetVector<BasicBlock *, 2>(succ_begin(&From), succ_end(&From)))
        if (BlockNumbers.contains(&From) && BlockNumbers[To] <= BlockNumbers[&From])
          Edges.emplace_back(&From, To);
    for (const auto &[From, To] : Edges) {
      Builder.SetInsertPoint(llvm::SplitBlockPredecessors(To, {From}, "")->getTerminator());
      callMachine({.Kind = HeadersAroundLanes.contains(To) ? Action::Rejoin : Action::Iterate,
                   .OfLanes = true,
                   .Position = positionIn(To, UINT32_MAX)},
                  Builder.getInt64(0), Builder.getInt64(0));
    }
  }

  llvm::Function &Kernel;
  const llvm::DataLayout &Layout;
  const abi::InstructionFacts &Cpu;
  std::deque<Intrinsic> &Calls;
  llvm::IRBuilder<> Builder;
  llvm::LoopInfo Loops{llvm::DominatorTree(Kernel)};
  llvm::DenseMap<const Instruction *, uint32_t> Numbers; ///< In reverse post-order.
  llvm::DenseMap<const BasicBlock *, uint32_t> BlockNumbers;
  llvm::DenseSet<const BasicBlock *> HeadersAroundLanes;
};

} // namespace

void instrument(llvm::Function &Kernel, const abi::InstructionFacts &Cpu, std::deque<Intrinsic> &Calls) {
  Instrumenter(Kernel, Cpu, Calls).run();
}

} // namespace weft::differential
