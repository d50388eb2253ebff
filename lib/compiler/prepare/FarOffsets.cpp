// All memory is one address space, so the right offset leads from one allocation into another, however far that is.
#include "FarOffsets.h"

#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

using Values = SmallSetVector<Value *, 16>;

/// The indices of all address computations that may start from the parameter.
Values indicesInto(Argument &Buffer) {
  Values Pointers, Indices;
  Pointers.insert(&Buffer);
  for (size_t Next = 0; Next < Pointers.size(); ++Next)
    for (User *U : Pointers[Next]->users()) {
      if (isa<GetElementPtrInst>(U))
        Indices.insert_range(drop_begin(U->operand_values()));
      if (isa<GetElementPtrInst, PHINode, SelectInst, AddrSpaceCastInst, FreezeInst>(U))
        Pointers.insert(U);
    }
  return Indices;
}

bool isDistanceInOneObject(Instruction &I) {
  Value *Left = nullptr, *Right = nullptr;
  if (!match(&I, m_Sub(m_PtrToIntOrAddr(m_Value(Left)), m_PtrToIntOrAddr(m_Value(Right)))))
    return false;
  const Value *Object = getUnderlyingObjectAggressive(Left);
  return Object == getUnderlyingObjectAggressive(Right) && isa<Argument, AllocaInst, GlobalVariable>(Object);
}

/// Whether more than 32 bits of some offset from the parameter come from such an instruction.
bool hasOffsetFrom(Argument &Buffer, function_ref<bool(Instruction &)> IsSource) {
  constexpr unsigned SignedBitsOfUint = 33;
  Values Parts = indicesInto(Buffer);
  for (size_t Next = 0; Next < Parts.size(); ++Next) {
    auto *I = dyn_cast<Instruction>(Parts[Next]);
    if (!I || !I->getType()->isIntOrIntVectorTy() || I->getType()->getScalarSizeInBits() <= 32 ||
        isa<SExtInst, ZExtInst>(I) || isDistanceInOneObject(*I) ||
        ComputeMaxSignificantBits(I, I->getDataLayout()) <= SignedBitsOfUint)
      continue;
    if (IsSource(*I))
      return true;
    Parts.insert_range(I->operand_values());
  }
  return false;
}

bool takesAddress(Instruction &I) { return isa<PtrToIntInst, PtrToAddrInst>(I); }

/// The runtime looks into the arguments itself, and an image's descriptor holds no such offset.
bool readsVariable(Instruction &I) {
  if (!isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    return false;
  const auto *Parameter = dyn_cast<Argument>(getUnderlyingObject(I.getOperand(0)));
  return !Parameter || Parameter->getDereferenceableBytes() == 0;
}

/// The results of routines and of exchanges come in structs.
bool mayBeDistance(Instruction &I) { return takesAddress(I) || readsVariable(I) || isa<ExtractValueInst>(I); }

} // namespace

bool addsOtherAddresses(Argument &Buffer) {
  // What a routine adds to a pointer is not seen from here.
  const SmallVector<Function *> All = definedFunctions(*Buffer.getParent()->getParent());
  return (All.size() > 1 || hasOffsetFrom(Buffer, mayBeDistance)) &&
         any_of(All, [](Function *F) { return any_of(instructions(*F), takesAddress); });
}

void widenFarOffsets(Function &Kernel, const Job &Work) {
  for (auto [Description, Parameter] : zip_first(Work.Request.Kernel.Arguments, Kernel.args()))
    if (Description.Kind != abi::ArgumentKind::LocalPointer && isSmallObject(&Parameter) &&
        hasOffsetFrom(Parameter, mayBeDistance))
      Kernel.removeParamAttr(Parameter.getArgNo(), SmallObjectAttribute);
}

} // namespace weft::compiler
