#include "Cuts.h"

#include "weft/compiler/barriers/Regions.h"
#include "weft/compiler/ir/Intrinsics.h"

#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/ShapeAnalysis.h"

#include <llvm/Analysis/IteratedDominanceFrontier.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace weft::compiler {
namespace {

constexpr char StatePrefix[] = "weft.state";

SmallVector<Instruction *> findSynchronization(Function &Kernel) {
  SmallVector<Instruction *> Calls;
  for (Instruction &I : instructions(Kernel))
    if (synchronizesGroup(I))
      Calls.push_back(&I);
  return Calls;
}

CallInst *callByName(IRBuilder<> &B, const Twine &Name, Type *Result, ArrayRef<Value *> Arguments) {
  const auto Types = to_vector(map_range(Arguments, [](Value *V) { return V->getType(); }));
  Module &M = *B.GetInsertBlock()->getModule();
  return B.CreateCall(M.getOrInsertFunction(Name.str(), FunctionType::get(Result, Types, false)), Arguments);
}

/// The convergent blocks at which the whole group decides about a barrier, or meets again after doing so.
SetVector<BasicBlock *> findGroupControl(Structure &Graph, const ShapeAnalysis &InGroup,
                                         ArrayRef<Instruction *> Barriers) {
  SmallPtrSet<BasicBlock *, 8> BarrierBlocks;
  for (Instruction *Barrier : Barriers)
    BarrierBlocks.insert(Barrier->getParent());
  PostDominatorTree PostDominators(Graph.F);
  ReverseIDFCalculator Frontier(PostDominators);
  Frontier.setDefiningBlocks(BarrierBlocks);
  SmallVector<BasicBlock *> Deciding;
  Frontier.calculate(Deciding);

  SetVector<BasicBlock *> Blocks;
  for (BasicBlock *Block : Deciding) {
    if (!InGroup.isConvergent(Block))
      continue;
    Blocks.insert_range(successors(Block));
    if (BasicBlock *Meeting = PostDominators[Block]->getIDom()->getBlock())
      Blocks.insert(Meeting);
  }
  Blocks.remove_if([&](BasicBlock *Block) {
    const Instruction &First = *Block->getFirstNonPHIIt();
    return !InGroup.isConvergent(Block) || synchronizesGroup(First) || isa<ReturnInst>(First);
  });
  return Blocks;
}

void keepThoseBeforeBarriers(SetVector<BasicBlock *> &Blocks, ArrayRef<Instruction *> Barriers) {
  SetVector<BasicBlock *> Before;
  for (Instruction *Barrier : Barriers)
    Before.insert(Barrier->getParent());
  for (size_t Index = 0; Index < Before.size(); ++Index)
    Before.insert_range(predecessors(Before[Index]));
  Blocks.remove_if([&](BasicBlock *Block) { return !Before.contains(Block); });
}

} // namespace

bool isGroupState(const Value *V) { return isa<GlobalVariable>(V) && V->getName().starts_with(StatePrefix); }

GlobalVariable *makeGroupState(Function &Kernel, Type *Ty) {
  return new GlobalVariable(*Kernel.getParent(), Ty, false, GlobalValue::ExternalLinkage, nullptr, StatePrefix);
}

void lowerGroupCollectives(Function &Kernel, unsigned Width, bool MayWait) {
  using Kind = Collective::Kind;
  for (Instruction *Call : findSynchronization(Kernel)) {
    const Collective Group = *asCollective(*Call);
    if (Group.What == Kind::Barrier)
      continue;
    IRBuilder<> B(Call);
    if (MayWait)
      callByName(B, "weft.barrier", B.getVoidTy(), B.getInt32(0));
    Value *Operand = Call->getOperand(0);
    std::string Name = "weft.region" + calleeName(*Call).drop_front(std::strlen("weft.group")).str();
    if (Group.What == Kind::Broadcast) {
      // The bits of one work-item, or-ed with the zeros of all others.
      const unsigned Bits = Operand->getType()->getScalarSizeInBits();
      Value *Chosen =
          B.CreateICmpEQ(parameter(Kernel, Query::LinearId), B.CreateTrunc(Call->getOperand(1), B.getInt32Ty()));
      Operand = B.CreateSelect(Chosen, B.CreateBitCast(Operand, B.getIntNTy(Bits)), B.getIntN(Bits, 0));
      Name = "weft.region.reduce.or.u" + std::to_string(Bits);
    }
    Type *Ty = Operand->getType();
    GlobalVariable *Running = makeGroupState(Kernel, FixedVectorType::get(Ty, Width));
    GlobalVariable *Total = Group.hasOneResult() ? makeGroupState(Kernel, Ty) : nullptr;
    Value *Result = Total ? callByName(B, Name, B.getVoidTy(), {Operand, Running, Total})
                          : callByName(B, Name, Ty, {Operand, Running});
    callByName(B, "weft.barrier", B.getVoidTy(), B.getInt32(0));
    Call->replaceAllUsesWith(Total ? B.CreateBitCast(B.CreateLoad(Ty, Total), Call->getType()) : Result);
    Call->eraseFromParent();
  }
}

Cuts placeCuts(Structure &Graph, const ShapeAnalysis &InGroup, bool OnlyAtBarriers) {
  const SmallVector<Instruction *> Barriers = findSynchronization(Graph.F);
  Cuts Result;
  Result.Starts.insert(&Graph.F.getEntryBlock());
  const size_t Doubtful = count_if(Barriers, [&](Instruction *I) { return !InGroup.isConvergent(I->getParent()); });
  Result.ItemsMayLeaveEarly = Doubtful > 0;
  // A work-item that goes around a barrier, against the rules, must run to its end, and not stop where the others would
  // meet it later. But that courtesy puts all later code into each region, which is too much with many such barriers.
  constexpr size_t MostDoubtful = 8;
  if (!OnlyAtBarriers && (Doubtful == 0 || Doubtful > MostDoubtful)) {
    SetVector<BasicBlock *> Control = findGroupControl(Graph, InGroup, Barriers);
    // One that has no barrier left before it still runs to its end.
    if (Doubtful > 0)
      keepThoseBeforeBarriers(Control, Barriers);
    for (BasicBlock *Block : Control)
      Result.Starts.insert(Block->splitBasicBlock(Block->getFirstNonPHIIt()));
  }
  // From the last, so that no split moves what an earlier one has moved.
  for (Instruction *Barrier : reverse(Barriers)) {
    Result.Starts.insert(Barrier->getParent()->splitBasicBlock(Barrier));
    Barrier->eraseFromParent();
  }
  Result.RegionCount = Result.Starts.size();
  return Result;
}

} // namespace weft::compiler
