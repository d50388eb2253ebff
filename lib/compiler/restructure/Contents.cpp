#include "weft/compiler/restructure/Restructure.h"

#include "weft/compiler/ir/Dependence.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace weft::compiler {
namespace {

void collectLoads(Value &Pointer, SmallVectorImpl<LoadInst *> &Loads) {
  for (User *U : Pointer.users())
    if (auto *Load = dyn_cast<LoadInst>(U))
      Loads.push_back(Load);
    else
      collectLoads(*U, Loads);
}

/// Those of integers; none unless the argument is a buffer that is only read.
SmallVector<LoadInst *> integerLoadsOf(Argument &Parameter, const Job &Work) {
  const abi::ArgumentKind Kind = Work.Request.Kernel.Arguments[Parameter.getArgNo()].Kind;
  SmallVector<LoadInst *> Loads;
  if (is_contained({abi::ArgumentKind::GlobalPointer, abi::ArgumentKind::ConstantPointer}, Kind) &&
      isOnlyRead(&Parameter))
    collectLoads(Parameter, Loads);
  erase_if(Loads, [](LoadInst *Load) { return !Load->getType()->isIntOrIntVectorTy(); });
  return Loads;
}

bool steers(const Use &U) {
  const auto *I = cast<Instruction>(U.getUser());
  return isa<GetElementPtrInst, BranchInst, SwitchInst>(I) || (I->isIntDivRem() && U.getOperandNo() == 1) ||
         (I->getOpcode() == Instruction::Mul && isa<LoadInst, CastInst>(U));
}

/// Null unless the key holds each of the load's bytes.
Constant *fixedValueOf(LoadInst &Load, Argument &Buffer, ArrayRef<abi::FixedWord> Words) {
  int64_t Offset = 0;
  const uint64_t Bits = Load.getDataLayout().getTypeSizeInBits(Load.getType());
  if (GetPointerBaseWithConstantOffset(Load.getPointerOperand(), Offset, Load.getDataLayout()) != &Buffer || Bits % 8)
    return nullptr;
  APInt Number(Bits, 0);
  for (uint64_t Byte = 0; Byte < Bits / 8; ++Byte) {
    const uint64_t Place = Offset + Byte;
    const auto *Word = find_if(Words, [&](const abi::FixedWord &Each) {
      return Each.Index == Buffer.getArgNo() && Each.Offset == Place / 4 * 4;
    });
    if (Word == Words.end())
      return nullptr;
    Number.insertBits(Word->Value >> 8 * (Place % 4) & 0xff, 8 * Byte, 8);
  }
  return ConstantExpr::getBitCast(ConstantInt::get(Load.getContext(), Number), Load.getType());
}

} // namespace

std::vector<uint32_t> findSteeringBuffers(Function &Kernel, const Job &Work) {
  // Each search may cover the whole kernel.
  constexpr size_t MostSearches = 16;
  std::vector<uint32_t> Found;
  std::optional<Dependence> Ids;
  for (uint32_t Index = 0; Index < Work.Request.Kernel.Arguments.size(); ++Index) {
    const SmallVector<LoadInst *> Loads = integerLoadsOf(*Kernel.getArg(Index), Work);
    if (!Loads.empty() && !Ids)
      Ids.emplace(Kernel);
    if (all_of(Loads, [&](LoadInst *Load) { return (*Ids)(Load) == 0; }) &&
        any_of(ArrayRef(Loads).take_front(MostSearches), [](LoadInst *Load) { return flowsInto(*Load, steers); }))
      Found.push_back(Index);
  }
  return Found;
}

bool foldFixedContents(Function &Kernel, Job &Work) {
  bool Changed = false;
  for (uint32_t Index = 0; Index < Work.Request.Kernel.Arguments.size() && !Work.Key.Contents.empty(); ++Index) {
    Argument &Buffer = *Kernel.getArg(Index);
    if (!Buffer.getAttributes().hasAttribute(ApartAttribute))
      continue;
    for (LoadInst *Load : integerLoadsOf(Buffer, Work))
      if (Constant *Known = fixedValueOf(*Load, Buffer, Work.Key.Contents)) {
        Work.remark(*Load, "a constant, for as long as each launch finds it in the buffer");
        Load->replaceAllUsesWith(Known);
        Load->eraseFromParent();
        Changed = true;
      }
  }
  return Changed;
}

} // namespace weft::compiler
