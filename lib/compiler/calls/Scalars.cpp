#include "Scalars.h"

#include "weft/compiler/ir/Parts.h"

using namespace llvm;

namespace weft::compiler {
namespace {

constexpr size_t MostFields = 128;

bool isComposite(Type *Ty) { return Ty->isAggregateType() || Ty->isVectorTy(); }

class FieldList {
public:
  explicit FieldList(const DataLayout &Layout) : Layout(Layout) {}

  void add(Type *Ty, uint64_t Offset) {
    const uint64_t Limit = Offset + Layout.getTypeAllocSize(Ty);
    if (!isComposite(Ty) && Layout.typeSizeEqualsStoreSize(Ty)) {
      Fields.push_back({Ty, Offset});
      End = Offset + Layout.getTypeStoreSize(Ty);
    } else if (isComposite(Ty) && !Ty->isIntOrIntVectorTy(1)) {
      for (unsigned Index = 0; Index < partCount(Ty) && Fields.size() <= MostFields; ++Index) {
        const uint64_t Start = Offset + offsetOfPart(Ty, Index);
        padTo(Start, Ty->getContext());
        add(partType(Ty, Index), Start);
      }
    }
    padTo(Limit, Ty->getContext());
  }

  SmallVector<Field> Fields;

private:
  uint64_t offsetOfPart(Type *Ty, unsigned Index) const {
    if (auto *Struct = dyn_cast<StructType>(Ty))
      return Layout.getStructLayout(Struct)->getElementOffset(Index);
    return Index * Layout.getTypeAllocSize(partType(Ty, Index));
  }

  /// The padding of one member of a union is data of another.
  void padTo(uint64_t Limit, LLVMContext &Context) {
    while (End < Limit && Fields.size() <= MostFields) {
      const uint64_t Bytes = std::min(MinAlign(End, 4), bit_floor(Limit - End));
      Fields.push_back({Type::getIntNTy(Context, 8 * Bytes), End});
      End += Bytes;
    }
  }

  const DataLayout &Layout;
  uint64_t End = 0;
};

} // namespace

std::optional<SmallVector<Field>> fieldsOf(Type *Variable, const DataLayout &Layout) {
  // Such a variable is always read as it was written, and bytes would lose that.
  if (Variable->isIntegerTy())
    return SmallVector<Field>{{Variable, 0}};
  FieldList List(Layout);
  List.add(Variable, 0);
  return List.Fields.size() <= MostFields ? std::optional(List.Fields) : std::nullopt;
}

void appendScalarTypes(Type *Ty, SmallVectorImpl<Type *> &Into) {
  if (!isComposite(Ty))
    return Into.push_back(Ty);
  for (unsigned Index = 0; Index < partCount(Ty); ++Index)
    appendScalarTypes(partType(Ty, Index), Into);
}

void appendScalars(IRBuilderBase &B, Value *Whole, SmallVectorImpl<Value *> &Into) {
  if (!isComposite(Whole->getType()))
    return Into.push_back(Whole);
  for (unsigned Index = 0; Index < partCount(Whole->getType()); ++Index)
    appendScalars(B, partOf(B, Whole, Index), Into);
}

Value *assembleFrom(IRBuilderBase &B, Type *Ty, ArrayRef<Value *> &Scalars) {
  if (!isComposite(Ty))
    return Scalars.consume_front();
  return assemble(B, Ty, [&](unsigned Index) { return assembleFrom(B, partType(Ty, Index), Scalars); });
}

} // namespace weft::compiler
