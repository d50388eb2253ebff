#include "weft/compiler/layout/Layout.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

using namespace llvm;
using weft::abi::ElementLayout;
using weft::abi::NumberKind;

namespace weft::compiler {
namespace {

/// Arrays of structs are written out. A type that needs more fields than this counts as unknown.
constexpr size_t MostFields = 1 << 16;

const DIType *withoutAliases(const DIType *T) {
  while (isa_and_present<DIDerivedType>(T) && T->getTag() != dwarf::DW_TAG_pointer_type)
    T = cast<DIDerivedType>(T)->getBaseType();
  return T;
}

uint64_t bytesOf(const DIType *T) {
  T = withoutAliases(T);
  return T ? T->getSizeInBits() / 8 : 0;
}

NumberKind kindOf(const DIType &T) {
  const auto *Basic = dyn_cast<DIBasicType>(&T);
  if (Basic && Basic->getEncoding() == dwarf::DW_ATE_float)
    return NumberKind::Float;
  return Basic && Basic->getSignedness() == DIBasicType::Signedness::Signed ? NumberKind::Signed : NumberKind::Unsigned;
}

void addFields(const DIType *T, const std::string &Name, uint64_t Offset, uint64_t Count, ElementLayout &Into);

void addMembers(const DICompositeType &Record, const std::string &Name, uint64_t Offset, ElementLayout &Into) {
  SmallVector<const DIDerivedType *> Members;
  for (const DINode *Element : Record.getElements())
    if (is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance}, Element->getTag()) &&
        !cast<DIDerivedType>(Element)->isStaticMember())
      Members.push_back(cast<DIDerivedType>(Element));
  if (Record.getTag() == dwarf::DW_TAG_union_type && !Members.empty())
    Members = {*max_element(Members, [](const DIType *A, const DIType *B) { return bytesOf(A) < bytesOf(B); })};
  for (const DIDerivedType *Member : Members)
    addFields(Member, Member->getName().empty() ? Name : Name + '.' + Member->getName().str(),
              Offset + Member->getOffsetInBits() / 8, 1, Into);
}

/// Adds Count objects of the type, side by side.
void addFields(const DIType *T, const std::string &Name, uint64_t Offset, uint64_t Count, ElementLayout &Into) {
  T = withoutAliases(T);
  const uint64_t Bytes = bytesOf(T);
  if (Bytes == 0 || Count == 0)
    return;
  const auto *Composite = dyn_cast<DICompositeType>(T);
  if (!Composite || T->getTag() == dwarf::DW_TAG_enumeration_type) {
    if (is_contained({1U, 2U, 4U, 8U}, Bytes))
      Into.Fields.push_back({Name, Offset, kindOf(*T), static_cast<uint32_t>(Bytes), Count});
    return;
  }
  for (uint64_t I = 0; I < Count && Into.Fields.size() <= MostFields; ++I) {
    const std::string Indexed = Count == 1 ? Name : Name + '[' + std::to_string(I) + ']';
    if (T->getTag() != dwarf::DW_TAG_array_type) {
      addMembers(*Composite, Indexed, Offset + I * Bytes, Into);
      continue;
    }
    // Not the quotient of the sizes: a vector of three is as large as one of four.
    uint64_t Length = 1;
    for (const DINode *Dimension : Composite->getElements()) {
      const auto *Extent = dyn_cast_if_present<ConstantInt *>(cast<DISubrange>(Dimension)->getCount());
      Length *= Extent && !Extent->isNegative() ? Extent->getZExtValue() : 0;
    }
    addFields(Composite->getBaseType(), Indexed, Offset + I * Bytes, Length, Into);
  }
}

ElementLayout fromDebugInformation(const Argument &Parameter) {
  const DISubprogram *Scope = Parameter.getParent()->getSubprogram();
  if (!Scope || !Scope->getType() || Parameter.getArgNo() + 1 >= Scope->getType()->getTypeArray().size())
    return {};
  const auto *Pointer =
      dyn_cast_if_present<DIDerivedType>(withoutAliases(Scope->getType()->getTypeArray()[Parameter.getArgNo() + 1]));
  if (!Pointer)
    return {};
  ElementLayout Layout{.Size = bytesOf(Pointer->getBaseType())};
  addFields(Pointer->getBaseType(), "", 0, 1, Layout);
  return Layout.Fields.empty() || Layout.Fields.size() > MostFields ? ElementLayout() : Layout;
}

/// Knows the built-in types: "float4*".
ElementLayout fromTypeName(const Argument &Parameter) {
  const MDNode *Names = Parameter.getParent()->getMetadata("kernel_arg_type");
  if (!Names || Parameter.getArgNo() >= Names->getNumOperands())
    return {};
  const auto *Text = dyn_cast<MDString>(Names->getOperand(Parameter.getArgNo()));
  StringRef Name = Text ? Text->getString() : "";
  const bool IsUnsigned = Name.consume_front("u");
  const NumberKind Integer = IsUnsigned ? NumberKind::Unsigned : NumberKind::Signed;
  const std::tuple<StringRef, NumberKind, uint32_t> Scalars[] = {{"char", Integer, 1},
                                                                 {"short", Integer, 2},
                                                                 {"int", Integer, 4},
                                                                 {"long", Integer, 8},
                                                                 {"half", NumberKind::Float, 2},
                                                                 {"float", NumberKind::Float, 4},
                                                                 {"double", NumberKind::Float, 8}};
  for (const auto &[Scalar, Kind, Bytes] : Scalars) {
    StringRef Rest = Name;
    uint64_t Count = 1;
    if (Rest.consume_front(Scalar) && Rest.consume_back("*") && (Rest.empty() || !Rest.getAsInteger(10, Count)) &&
        is_contained({1U, 2U, 3U, 4U, 8U, 16U}, Count))
      return {Bytes * (Count == 3 ? 4 : Count), {{"", 0, Kind, Bytes, Count}}};
  }
  return {};
}

} // namespace

abi::LayoutResult describeLayouts(const abi::LayoutRequest &Request) {
  LLVMContext Context;
  Expected<std::unique_ptr<Module>> M = parseBitcodeFile({Request.Bitcode, "program"}, Context);
  if (!M)
    return {.Log = toString(M.takeError())};
  const Function *Kernel = (*M)->getFunction(Request.Kernel);
  if (!Kernel)
    return {.Log = "the program has no such kernel"};
  abi::LayoutResult Result;
  for (const Argument &Parameter : Kernel->args()) {
    const ElementLayout Described = fromDebugInformation(Parameter);
    Result.Arguments.push_back(Described.Size != 0 ? Described : fromTypeName(Parameter));
  }
  return Result;
}

} // namespace weft::compiler
