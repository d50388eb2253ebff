#include "PointsTo.h"

#include "Marks.h"
#include "weft/abi/Program.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/portable/PortableForm.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;
using weft::abi::ObjectKind;

namespace weft::compiler {
namespace {

Targets only(uint32_t Object, bool IsVague = false) {
  Targets Result{.IsVague = IsVague};
  Result.Objects.set(Object);
  return Result;
}

bool mayHoldAddress(const Type *Ty) {
  if (Ty->isAggregateType())
    return any_of(Ty->subtypes(), mayHoldAddress);
  return Ty->isPtrOrPtrVectorTy() || (Ty->isIntOrIntVectorTy() && Ty->getPrimitiveSizeInBits() >= 64);
}

/// Clang names a variable within a function FUNCTION.NAME, and may add a prefix or a number. In C++ it mangles names.
std::string sourceName(const GlobalVariable &Variable) {
  StringRef Name = Variable.getName();
  if (Name.starts_with("_Z")) {
    const std::string Qualified = demangle(Name.split('.').first);
    return Qualified.substr(Qualified.rfind(':') + 1);
  }
  Name.consume_front("__const.");
  return (Name.contains('.') ? Name.split('.').second.split('.').first : Name).str();
}

std::string sourceName(const AllocaInst &Variable) {
  for (const User *U : Variable.users())
    if (calleeName(*cast<Instruction>(U)) == DeclarationMark)
      return cast<MDString>(cast<MetadataAsValue>(U->getOperand(1))->getMetadata())->getString().str();
  return "";
}

} // namespace

PointsTo::PointsTo(Function &Kernel, const abi::KernelDescription &Declared,
                   std::vector<abi::ObjectDescription> &Objects)
    : Objects(Objects), Roots(Objects.size()) {
  addArguments(Kernel, Declared);
  addVariables(Kernel);
  Contents.resize(Objects.size());
  Contents[abi::UnknownObject] = only(abi::UnknownObject);

  const auto Solve = [&] {
    for (bool Changed = true; std::exchange(Changed, false);)
      for (Instruction &I : instructions(Kernel))
        Changed |= visit(I);
  };
  Solve();
  // Only now is it known which pointers come from nowhere.
  for (Instruction &I : instructions(Kernel))
    if (I.getType()->isPointerTy() && !isa<PHINode, SelectInst, GetElementPtrInst, AddrSpaceCastInst>(I) &&
        of(&I).Objects.empty())
      Values[&I] = only(abi::UnknownObject, /*IsVague=*/true);
  Solve();
}

void PointsTo::add(Value *Root, abi::ObjectDescription Described) {
  if (Described.Kind == ObjectKind::Image)
    Images[Root] = Objects.size();
  else
    Values[Root] = only(Objects.size());
  Roots.push_back(Root);
  Objects.push_back(std::move(Described));
}

void PointsTo::addArguments(Function &Kernel, const abi::KernelDescription &Declared) {
  for (auto [Parameter, Argument] : zip_equal(Kernel.args(), Declared.Arguments)) {
    if (!Parameter.getType()->isPointerTy())
      continue;
    abi::ObjectDescription Described{.Name = Argument.Name, .Position = Parameter.getArgNo()};
    switch (Argument.Kind) {
    case abi::ArgumentKind::ConstantPointer: Described.IsReadOnly = true; [[fallthrough]];
    case abi::ArgumentKind::GlobalPointer: Described.Kind = ObjectKind::Buffer; break;
    case abi::ArgumentKind::LocalPointer: Described.Kind = ObjectKind::LocalArgument; break;
    case abi::ArgumentKind::Image: Described.Kind = ObjectKind::Image; break;
    case abi::ArgumentKind::Value:
      Described.Kind = ObjectKind::Constant;
      Described.Size = Argument.Size;
      break;
    default: Values[&Parameter] = only(abi::UnknownObject); continue;
    }
    add(&Parameter, std::move(Described));
  }
}

void PointsTo::addVariables(Function &Kernel) {
  const DataLayout &Layout = Kernel.getDataLayout();
  for (GlobalVariable &Variable : Kernel.getParent()->globals()) {
    abi::ObjectDescription Described{.Kind = ObjectKind::Constant,
                                     .Name = sourceName(Variable),
                                     .Size = Layout.getTypeAllocSize(Variable.getValueType()),
                                     .IsReadOnly = true};
    if (const MDNode *Offset = Variable.getMetadata(VariableOffsetMetadata)) {
      Described.Kind = ObjectKind::ProgramVariable;
      Described.Position = mdconst::extract<ConstantInt>(Offset->getOperand(0))->getZExtValue();
      Described.IsReadOnly = Variable.getAddressSpace() == ConstantSpace;
    } else if (Variable.getAddressSpace() == LocalSpace) {
      Described.Kind = ObjectKind::Local;
      Described.IsReadOnly = false;
    }
    add(&Variable, std::move(Described));
  }
  for (Instruction &I : Kernel.getEntryBlock())
    if (auto *Variable = dyn_cast<AllocaInst>(&I))
      add(Variable,
          {.Kind = ObjectKind::Private, .Name = sourceName(*Variable), .Size = *Variable->getAllocationSize(Layout)});
}

Targets PointsTo::of(const Value *V) const {
  if (const auto Found = Values.find(V); Found != Values.end())
    return Found->second;
  return isa<ConstantExpr>(V) && V->getType()->isPointerTy() ? only(abi::UnknownObject) : Targets();
}

bool PointsTo::isDescriptor(Value *Pointer) const { return Images.contains(rootOf(Pointer)); }

uint32_t PointsTo::cellOf(uint32_t Object) const {
  return Objects[Object].isLocal() || Objects[Object].Kind == ObjectKind::Private ? Object : abi::UnknownObject;
}

Targets PointsTo::load(const Value *Pointer) const {
  Targets Loaded{.IsVague = true};
  for (const unsigned Object : of(Pointer).Objects)
    Loaded.add(Contents[cellOf(Object)]);
  return Loaded;
}

bool PointsTo::store(const Value *Pointer, const Targets &Stored) {
  bool Changed = false;
  if (!Stored.Objects.empty())
    for (const unsigned Object : of(Pointer).Objects)
      Changed |= Contents[cellOf(Object)].add(Stored);
  return Changed;
}

Targets PointsTo::transfer(Instruction &I) const {
  // An image's descriptor starts with the address of its pixels.
  if (const auto Image = Images.find(getLoadStorePointerOperand(&I)); Image != Images.end())
    return only(Image->second);
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(I))
    return load(I.getOperand(0));
  if (isa<GetElementPtrInst>(I))
    return of(I.getOperand(0));
  const bool IsDifference = I.getOpcode() == Instruction::Sub;
  if (IsDifference && isa<PtrToIntInst>(I.getOperand(1)))
    return {};
  Targets Result{.IsVague = isa<IntToPtrInst, CallInst, ExtractValueInst, ExtractElementInst>(I)};
  for (const Value *Operand : drop_end(I.operands(), IsDifference ? 1 : 0))
    Result.add(of(Operand));
  // What is added to an address is most likely an offset, even if it was loaded.
  if (isa<BinaryOperator>(I))
    Result.Objects.reset(abi::UnknownObject);
  return Result;
}

bool PointsTo::visit(Instruction &I) {
  bool Changed = false;
  if (isa<StoreInst>(I))
    Changed = store(I.getOperand(1), of(I.getOperand(0)));
  else if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    Changed = store(I.getOperand(0), of(I.getOperand(I.getNumOperands() - 1)));
  else if (const auto *Copy = dyn_cast<MemTransferInst>(&I))
    Changed = store(Copy->getRawDest(), load(Copy->getRawSource()));
  if (!mayHoldAddress(I.getType()))
    return Changed;
  const Targets Result = transfer(I);
  return (!Result.Objects.empty() && Values[&I].add(Result)) || Changed;
}

} // namespace weft::compiler
