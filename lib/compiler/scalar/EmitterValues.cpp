// Registers, constants, variables and lines.
#include "Emitter.h"
#include "weft/compiler/checking/SourceText.h"

#include <llvm/IR/DebugInfoMetadata.h>

using namespace llvm;

namespace weft::compiler::scalar {
namespace {

void addScalars(Constant &Whole, SmallVectorImpl<Constant *> &Into) {
  if (!Whole.getType()->isAggregateType() && !Whole.getType()->isVectorTy())
    return Into.push_back(&Whole);
  for (unsigned Index = 0; Constant *Part = Whole.getAggregateElement(Index); ++Index)
    addScalars(*Part, Into);
}

SmallVector<Constant *> scalarsOf(Constant &Whole) {
  SmallVector<Constant *> Scalars;
  addScalars(Whole, Scalars);
  return Scalars;
}

} // namespace

void Emitter::addLeaves(Type *Ty, uint64_t Offset, SmallVectorImpl<Leaf> &Into) const {
  if (auto *Record = dyn_cast<StructType>(Ty)) {
    for (auto [Index, Member] : enumerate(Record->elements()))
      addLeaves(Member, Offset + Layout.getStructLayout(Record)->getElementOffset(Index), Into);
  } else if (Ty->isArrayTy() || Ty->isVectorTy()) {
    Type *Element = Ty->getContainedType(0);
    const uint64_t Count = Ty->isArrayTy() ? Ty->getArrayNumElements() : cast<FixedVectorType>(Ty)->getNumElements();
    for (uint64_t Index = 0; Index < Count; ++Index)
      addLeaves(Element, Offset + Index * Layout.getTypeAllocSize(Element), Into);
  } else if (!Ty->isVoidTy()) {
    Into.push_back({Ty, Offset});
  }
}

SmallVector<Emitter::Leaf, 4> Emitter::leavesOf(Type *Ty) const {
  SmallVector<Leaf, 4> Leaves;
  addLeaves(Ty, 0, Leaves);
  return Leaves;
}

uint8_t Emitter::widthOf(Type *Ty) const {
  return Ty->isVoidTy() ? 0 : Layout.getTypeSizeInBits(Ty->getScalarType()).getFixedValue();
}

uint64_t Emitter::addressOf(GlobalVariable &Global) {
  const auto [Known, IsNew] = Addresses.try_emplace(&Global, addressOfObject(Made.Variables.size()));
  const uint64_t Address = Known->second, Size = Layout.getTypeAllocSize(Global.getValueType());
  if (!IsNew)
    return Address;
  const size_t Index = Made.Variables.size();
  const bool IsLocal = Global.getAddressSpace() == static_cast<unsigned>(Space::Local);
  Made.Variables.push_back({IsLocal ? Space::Local : Space::Constant, Size});
  if (IsLocal || !Global.hasInitializer())
    return Address;
  std::string Contents(Size, '\0');
  for (auto [Part, Scalar] : zip(leavesOf(Global.getValueType()), scalarsOf(*Global.getInitializer()))) {
    const uint64_t Bits = bitsOf(*Scalar);
    std::memcpy(&Contents[Part.Offset], &Bits, std::min<size_t>(Layout.getTypeStoreSize(Part.Ty), sizeof Bits));
  }
  Made.Variables[Index].Contents = std::move(Contents);
  return Address;
}

uint64_t Emitter::bitsOf(Constant &Scalar) {
  if (isa<UndefValue>(Scalar) || Scalar.isNullValue())
    return 0;
  if (const auto *Integer = dyn_cast<ConstantInt>(&Scalar))
    return Integer->getValue().getLimitedValue();
  if (const auto *Float = dyn_cast<ConstantFP>(&Scalar))
    return Float->getValue().bitcastToAPInt().getZExtValue();
  if (auto *Global = dyn_cast<GlobalVariable>(&Scalar))
    return addressOf(*Global);
  const unsigned Code = Operator::getOpcode(&Scalar);
  const uint64_t Mask = maskTrailingOnes<uint64_t>(std::min<unsigned>(widthOf(Scalar.getType()), 64));
  const auto Operand = [&](unsigned Index) { return bitsOf(*cast<Constant>(Scalar.getOperand(Index))); };
  if (APInt Offset(64, 0);
      isa<GEPOperator>(Scalar) && cast<GEPOperator>(Scalar).accumulateConstantOffset(Layout, Offset))
    return Operand(0) + Offset.getZExtValue();
  if (Instruction::isCast(Code))
    return Operand(0) & Mask;
  if (Code == Instruction::Add || Code == Instruction::Sub)
    return (Code == Instruction::Add ? Operand(0) + Operand(1) : Operand(0) - Operand(1)) & Mask;
  refuse("a constant expression");
  return 0;
}

Emitter::Register Emitter::constant(uint64_t Bits) {
  const auto [Known, IsNew] = Constants.try_emplace(Bits, Made.Registers);
  if (IsNew)
    Made.Constants.push_back({Made.Registers++, sizeof Bits, Bits});
  return Known->second;
}

Emitter::Registers Emitter::fresh(Type *Ty) {
  Registers Fresh(leavesOf(Ty).size());
  for (Register &Each : Fresh)
    Each = Made.Registers++;
  return Fresh;
}

Emitter::Registers Emitter::registersOf(Value *V) {
  auto *Fixed = dyn_cast<Constant>(V);
  if (!Fixed)
    return Values.lookup(V);
  Registers Parts;
  for (Constant *Scalar : scalarsOf(*Fixed))
    Parts.push_back(isa<UndefValue>(Scalar)
                        ? emit({.Code = Op::Unless, .Width = widthOf(Scalar->getType()), .B = constant(1)})
                        : constant(bitsOf(*Scalar)));
  if (Parts.empty())
    refuse("a constant expression");
  Parts.resize(leavesOf(V->getType()).size());
  return Parts;
}

uint32_t Emitter::nameOf(StringRef Name) {
  if (!is_contained(Made.Names, Name))
    Made.Names.emplace_back(Name);
  return find(Made.Names, Name) - Made.Names.begin();
}

uint32_t Emitter::lineOf(const Instruction &I) {
  const DILocation *At = I.getDebugLoc();
  if (!At || At->getLine() == 0 || !At->getFile())
    return 0;
  const DIFile *File = At->getFile();
  const auto [Known, IsNew] = Lines.try_emplace({File, At->getLine()}, Made.Lines.size());
  if (!IsNew)
    return Known->second;
  if (!Texts.contains(File))
    Texts[File] = numberLines(*File);
  const std::string Path = pathOf(*File);
  Made.Lines.push_back(
      {Path.starts_with('<') ? "" : Path, At->getLine(), Texts[File].lookup(At->getLine()).trim().str()});
  return Known->second;
}

} // namespace weft::compiler::scalar
