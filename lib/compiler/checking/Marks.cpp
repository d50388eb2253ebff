#include "Marks.h"

#include "Probes.h"
#include "weft/abi/Image.h"
#include "weft/compiler/checking/Checking.h"
#include "weft/compiler/frontend/PortableForm.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

using namespace llvm;
using weft::abi::Check;

namespace weft::compiler {
namespace {

bool isDeclaration(const User *U) {
  const auto *Call = dyn_cast<IntrinsicInst>(U);
  return Call && Call->getIntrinsicID() == Intrinsic::lifetime_start;
}

/// Whether some path leads from the declaration of a promotable variable to a load without passing a store.
bool mayBeReadUnset(AllocaInst &Variable) {
  MapVector<BasicBlock *, SmallVector<Instruction *, 2>> Uses;
  for (User *U : Variable.users())
    if (auto *I = cast<Instruction>(U); isa<LoadInst, StoreInst>(I) || isDeclaration(I))
      Uses[I->getParent()].push_back(I);

  // The blocks at whose start the variable is live.
  SetVector<BasicBlock *> Live;
  SmallPtrSet<BasicBlock *, 8> EndsSet, EndsUnset;
  for (auto &[Block, InBlock] : Uses) {
    sort(InBlock, [](Instruction *First, Instruction *Second) { return First->comesBefore(Second); });
    Instruction *Last = nullptr;
    for (Instruction *I : InBlock) {
      if (!isa<LoadInst>(I))
        Last = I;
      else if (!Last)
        Live.insert(Block);
      else if (isDeclaration(Last))
        return true;
    }
    if (Last)
      (isDeclaration(Last) ? EndsUnset : EndsSet).insert(Block);
  }
  for (size_t Index = 0; Index < Live.size(); ++Index)
    for (BasicBlock *Before : predecessors(Live[Index])) {
      if (EndsUnset.contains(Before))
        return true;
      if (!EndsSet.contains(Before))
        Live.insert(Before);
    }
  return Live.contains(Variable.getParent());
}

void markDeclarations(AllocaInst &Variable) {
  SmallVector<Instruction *> Places;
  for (User *U : Variable.users())
    if (isDeclaration(U))
      Places.push_back(cast<Instruction>(U));
  if (Places.empty())
    Places.push_back(Variable.getNextNode());
  LLVMContext &Context = Variable.getContext();
  const MDNode *Name = Variable.getMetadata(VariableNameMetadata);
  Metadata *Text = Name ? Name->getOperand(0).get() : MDString::get(Context, "");
  for (Instruction *Place : Places) {
    IRBuilder<> B(Place);
    callByName(B, DeclarationMark, B.getVoidTy(), {&Variable, MetadataAsValue::get(Context, Text)});
  }
}

/// A mark also keeps a variable in memory, where its reads can be checked.
void markOrPromoteVariables(Function &F, uint32_t Checks) {
  SmallVector<AllocaInst *> Promoted;
  for (Instruction &I : F.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I)) {
      if (isAllocaPromotable(Variable) && !(abi::includes(Checks, Check::Uninitialized) && mayBeReadUnset(*Variable)))
        Promoted.push_back(Variable);
      else
        markDeclarations(*Variable);
    }
  DominatorTree Dominators(F);
  PromoteMemToReg(Promoted, Dominators);
}

void markDivision(Instruction &Division) {
  IRBuilder<> B(&Division);
  Value *IsZero = B.CreateIsNull(Division.getOperand(1));
  callByName(B, DivisionMark, B.getVoidTy(), IsZero->getType()->isVectorTy() ? B.CreateOrReduce(IsZero) : IsZero);
}

/// A sampler makes any coordinate valid, unless its mode is CLK_ADDRESS_NONE. It always clamps an array's layer.
void markImageAccess(CallInst &Call, StringRef Parameters, bool IsWrite) {
  constexpr uint64_t Normalized = 1, AddressMode = 0xe, Linear = 0x20;
  const bool IsSampled = Parameters.contains("ocl_sampler");
  const StringRef Shape = Parameters.split("ocl_image").second;
  SmallVector<uint64_t, 3> Extents = {offsetof(abi::ImageDescriptor, Width), offsetof(abi::ImageDescriptor, Height),
                                      offsetof(abi::ImageDescriptor, Depth)};
  Extents.truncate(Shape.starts_with("1") ? 1 : Shape.starts_with("2") ? 2 : 3);
  if (Shape.substr(2).starts_with("_array") && !IsSampled)
    Extents.push_back(offsetof(abi::ImageDescriptor, Layers));

  IRBuilder<> B(&Call);
  Value *Image = Call.getArgOperand(0), *Position = Call.getArgOperand(IsSampled ? 2 : 1);
  Value *Sampler = IsSampled ? B.CreatePtrToInt(Call.getArgOperand(1), B.getInt64Ty()) : B.getInt64(0);
  const auto Has = [&](uint64_t Bits) { return B.CreateIsNotNull(B.CreateAnd(Sampler, Bits)); };
  Value *Outside = B.getFalse();
  SmallVector<Value *, 3> Pixel(3, B.getInt32(0));
  for (const auto [Axis, Field] : enumerate(Extents)) {
    Value *Size = B.CreateLoad(B.getInt32Ty(), B.CreatePtrAdd(Image, B.getInt64(Field)));
    Value *Own = Position->getType()->isVectorTy() ? B.CreateExtractElement(Position, Axis) : Position;
    Value *IsOnFarEdge = B.getFalse();
    if (Own->getType()->isFloatingPointTy()) {
      Value *Limit = B.CreateSIToFP(Size, Own->getType());
      Own = B.CreateSelect(Has(Normalized), B.CreateFMul(Own, Limit), Own);
      IsOnFarEdge = B.CreateAnd(Has(Linear), B.CreateFCmpOEQ(Own, Limit));
      Own = B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::fptosi_sat, B.CreateUnaryIntrinsic(Intrinsic::floor, Own));
    }
    Outside = B.CreateOr(B.CreateAnd(B.CreateICmpUGE(Own, Size), B.CreateNot(IsOnFarEdge)), Outside);
    Pixel[Axis] = Own;
  }
  callByName(B, ImageMark, B.getVoidTy(),
             {B.CreateAnd(Outside, B.CreateNot(Has(AddressMode))), B.getInt1(IsWrite), B.getInt32(Extents.size()),
              B.CreatePtrToInt(Image, B.getInt64Ty()), Pixel[0], Pixel[1], Pixel[2]});
}

/// The extensions for shuffles, ballots and the like let any part of a sub-group take part.
bool needsWholeSubGroup(StringRef Name) {
  Name.consume_front("intel_");
  return Name.consume_front("sub_group_") && (is_contained({"barrier", "all", "any", "broadcast"}, Name) ||
                                              Name.starts_with("reduce_") || Name.starts_with("scan_"));
}

void markBuiltin(CallInst &Call, uint32_t Checks) {
  StringRef Symbol = Call.getCalledOperand()->getName();
  size_t Length = 0;
  if (!Symbol.consume_front("_Z") || Symbol.consumeInteger(10, Length) || !Call.getCalledFunction()->isDeclaration())
    return;
  const StringRef Name = Symbol.take_front(Length);
  IRBuilder<> B(&Call);
  if (Name.starts_with("read_image") || Name.starts_with("write_image")) {
    if (abi::includes(Checks, Check::Bounds))
      markImageAccess(Call, Symbol.substr(Length), Name.starts_with("write"));
  } else if (abi::includes(Checks, Check::Barriers)) {
    if (Name.starts_with("async_work_group_"))
      callByName(B, CopyMark, B.getVoidTy(), {});
    else if (needsWholeSubGroup(Name))
      callByName(B, SubGroupMark, B.getVoidTy(), {});
  }
}

} // namespace

void markForChecks(Function &F, uint32_t Checks) {
  for (Instruction &I : instructions(F))
    I.dropDbgRecords();
  markOrPromoteVariables(F, Checks);
  for (Instruction &I : instructions(F)) {
    if (I.isIntDivRem() && abi::includes(Checks, Check::Division))
      markDivision(I);
    else if (auto *Call = dyn_cast<CallInst>(&I))
      markBuiltin(*Call, Checks);
  }
}

} // namespace weft::compiler
