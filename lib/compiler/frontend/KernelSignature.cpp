#include "KernelSignature.h"

#include "weft/abi/Launch.h"
#include "weft/compiler/builtins/OpaqueTypes.h"

#include <CL/cl.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Function.h>
#include <llvm/Support/FormatVariadic.h>

using namespace llvm;
using weft::abi::ArgumentKind;

namespace weft::compiler {
namespace {

StringRef argumentText(const Argument &Parameter, StringRef Kind) {
  const MDNode *List = Parameter.getParent()->getMetadata(Kind);
  if (!List || Parameter.getArgNo() >= List->getNumOperands())
    return {};
  const auto *Text = dyn_cast<MDString>(List->getOperand(Parameter.getArgNo()));
  return Text ? Text->getString() : StringRef();
}

/// Missing dimensions are 1.
uint32_t numberAt(const MDNode &List, unsigned Index) {
  return Index < List.getNumOperands() ? mdconst::extract<ConstantInt>(List.getOperand(Index))->getZExtValue() : 1;
}

uint32_t imageTypeOf(StringRef TypeName) {
  return StringSwitch<uint32_t>(TypeName)
      .StartsWith("image1d_buffer_", CL_MEM_OBJECT_IMAGE1D_BUFFER)
      .StartsWith("image1d_array_", CL_MEM_OBJECT_IMAGE1D_ARRAY)
      .StartsWith("image1d_", CL_MEM_OBJECT_IMAGE1D)
      .StartsWith("image2d_array_", CL_MEM_OBJECT_IMAGE2D_ARRAY)
      .StartsWith("image2d_", CL_MEM_OBJECT_IMAGE2D)
      .StartsWith("image3d_", CL_MEM_OBJECT_IMAGE3D)
      .Default(0);
}

Expected<ArgumentKind> kindOf(const Argument &Parameter) {
  const StringRef TypeName = argumentText(Parameter, "kernel_arg_base_type");
  if (argumentText(Parameter, "kernel_arg_type_qual").contains("pipe"))
    return ArgumentKind::Pipe;
  if (!Parameter.getType()->isPointerTy() || Parameter.hasByValAttr())
    return ArgumentKind::Value;
  if (TypeName == "queue_t" || TypeName == "opencl.queue_t")
    return ArgumentKind::DeviceQueue;
  if (TypeName == "sampler_t")
    return ArgumentKind::Sampler;
  if (imageTypeOf(TypeName) && !TypeName.ends_with('*'))
    return ArgumentKind::Image;
  switch (Parameter.getType()->getPointerAddressSpace()) {
  case GlobalSpace:
  case GenericSpace: return ArgumentKind::GlobalPointer;
  case ConstantSpace: return ArgumentKind::ConstantPointer;
  case LocalSpace: return ArgumentKind::LocalPointer;
  default:
    return createStringError("argument " + Twine(Parameter.getArgNo()) + " of the kernel '" +
                             Parameter.getParent()->getName() +
                             "' is a pointer to private memory, which this device does not support");
  }
}

abi::ArgumentDescription describeArgument(const Argument &Parameter, ArgumentKind Kind) {
  abi::ArgumentDescription Described{.Kind = Kind};
  Described.IsInteger = Parameter.getType()->isIntegerTy();
  Described.Name = argumentText(Parameter, "kernel_arg_name");
  Described.TypeName = argumentText(Parameter, "kernel_arg_type");
  Described.AccessQualifier = StringSwitch<uint32_t>(argumentText(Parameter, "kernel_arg_access_qual"))
                                  .Case("read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY)
                                  .Case("write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY)
                                  .Case("read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE)
                                  .Default(CL_KERNEL_ARG_ACCESS_NONE);
  const StringRef Qualifiers = argumentText(Parameter, "kernel_arg_type_qual");
  if (Qualifiers.contains("const") || Kind == ArgumentKind::ConstantPointer)
    Described.TypeQualifiers |= CL_KERNEL_ARG_TYPE_CONST;
  if (Qualifiers.contains("restrict"))
    Described.TypeQualifiers |= CL_KERNEL_ARG_TYPE_RESTRICT;
  if (Qualifiers.contains("volatile"))
    Described.TypeQualifiers |= CL_KERNEL_ARG_TYPE_VOLATILE;
  if (Kind == ArgumentKind::Pipe)
    Described.TypeQualifiers = CL_KERNEL_ARG_TYPE_PIPE;
  if (Kind == ArgumentKind::Image)
    Described.ImageType = imageTypeOf(argumentText(Parameter, "kernel_arg_base_type"));
  return Described;
}

std::string spellType(const Type &T, bool IsSigned) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(&T))
    return spellType(*Vector->getElementType(), IsSigned) + std::to_string(Vector->getNumElements());
  if (T.isFloatingPointTy())
    return T.isHalfTy() ? "half" : T.isFloatTy() ? "float" : "double";
  const unsigned Bits = T.getScalarSizeInBits();
  return std::string(IsSigned ? "" : "u") + (Bits <= 8 ? "char" : Bits == 16 ? "short" : Bits == 32 ? "int" : "long");
}

void readAttributes(const Function &Kernel, abi::KernelDescription &Description) {
  SmallVector<std::string> Spelled;
  if (const MDNode *Hint = Kernel.getMetadata("vec_type_hint"))
    Spelled.push_back("vec_type_hint(" +
                      spellType(*cast<ValueAsMetadata>(Hint->getOperand(0))->getType(), numberAt(*Hint, 1)) + ")");
  for (const StringRef Name : {"work_group_size_hint", "reqd_work_group_size"})
    if (const MDNode *Size = Kernel.getMetadata(Name))
      Spelled.push_back(formatv("{0}({1},{2},{3})", Name, numberAt(*Size, 0), numberAt(*Size, 1), numberAt(*Size, 2)));
  if (const MDNode *Size = Kernel.getMetadata("reqd_work_group_size"))
    Description.RequiredLocalSize = {numberAt(*Size, 0), numberAt(*Size, 1), numberAt(*Size, 2)};
  if (const MDNode *Size = Kernel.getMetadata("intel_reqd_sub_group_size")) {
    Description.RequiredSubGroupSize = numberAt(*Size, 0);
    Spelled.push_back(formatv("intel_reqd_sub_group_size({0})", Description.RequiredSubGroupSize));
  }
  Description.Attributes = join(Spelled, " ");
}

} // namespace

Expected<abi::KernelDescription> describeSignature(const Function &Kernel) {
  abi::KernelDescription Description;
  Description.Name = Kernel.getName();
  Description.RequiresUniformGroups = Kernel.getFnAttribute("uniform-work-group-size").getValueAsBool();
  readAttributes(Kernel, Description);
  if (!is_contained({0U, 4U, 8U, 16U, 32U, 64U}, Description.RequiredSubGroupSize))
    return createStringError("the kernel '" + Kernel.getName() + "' requires sub-groups of " +
                             Twine(Description.RequiredSubGroupSize) + "; the sizes are 4, 8, 16, 32 and 64");

  const DataLayout &Layout = Kernel.getDataLayout();
  uint64_t End = 0;
  for (const Argument &Parameter : Kernel.args()) {
    Expected<ArgumentKind> Kind = kindOf(Parameter);
    if (!Kind)
      return Kind.takeError();
    Type *Stored = Parameter.hasByValAttr() ? Parameter.getParamByValType() : Parameter.getType();
    const Align Declared = Parameter.hasByValAttr() ? Parameter.getParamAlign().valueOrOne() : Align();
    const Align Alignment = std::min(std::max(Layout.getABITypeAlign(Stored), Declared), Align(abi::MemoryAlignment));
    const uint64_t Offset = alignTo(End, Alignment);
    End = Offset + Layout.getTypeAllocSize(Stored);
    if (!isUInt<31>(End))
      return createStringError("the arguments of the kernel '" + Kernel.getName() + "' are too large");
    abi::ArgumentDescription &Added = Description.Arguments.emplace_back(describeArgument(Parameter, *Kind));
    Added.Offset = Offset;
    Added.Size = End - Offset;
  }
  Description.ArgumentBytes = End;
  return Description;
}

} // namespace weft::compiler
