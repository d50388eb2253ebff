// Computes the pointers that an Address describes.
#include "Emit.h"
#include "weft/compiler/vectorizer/Address.h"

using namespace llvm;

namespace weft::compiler {
namespace {

/// The sum of the terms that have a stride, in lane 0, and that sum's stride.
std::pair<Value *, uint32_t> stridedPart(Lanes &L, const Address &Place) {
  IRBuilder<> &B = L.B;
  Value *Sum = B.getInt32(Place.Bias);
  uint32_t Stride = 0;
  // Uniform terms first, so that more of the sum leaves the loop over work-items.
  for (const bool Uniform : {true, false})
    for (const auto [Leaf, Factor] : Place.Terms) {
      const Shape S = L.Shapes(Leaf);
      if (!S.hasStride() || S.isUniform() != Uniform)
        continue;
      Sum = B.CreateAdd(B.CreateMul(B.CreateTrunc(L.scalar(Leaf), B.getInt32Ty()), B.getInt32(Factor)), Sum);
      Stride += Factor * static_cast<uint32_t>(S.Stride);
    }
  return {Sum, Stride};
}

Value *indexInto(Lanes &L, const Address &Place, Value *Index, int64_t Unit, int64_t Offset) {
  IRBuilder<> &B = L.B;
  Value *Wide = B.CreateSExt(Index, Index->getType()->getWithNewBitWidth(64));
  Value *Pointer = B.CreateGEP(ArrayType::get(B.getInt8Ty(), Unit), L.scalar(Place.Root), Wide);
  return Offset ? B.CreatePtrAdd(Pointer, B.getInt64(Offset)) : Pointer;
}

} // namespace

Value *firstPointer(Lanes &L, const Address &Place) {
  if (!Place.IsShort)
    return L.B.CreatePtrAdd(L.scalar(Place.Root), L.B.getInt64(Place.Offset));
  return indexInto(L, Place, stridedPart(L, Place).first, Place.Unit, Place.Offset);
}

Value *indexVector(Lanes &L, const Address &Place) {
  IRBuilder<> &B = L.B;
  const auto [First, Stride] = stridedPart(L, Place);
  Value *Sum = B.CreateAdd(L.splat(First), L.steps(B.getInt32Ty(), Stride));
  for (const auto [Leaf, Factor] : Place.Terms)
    if (L.Shapes(Leaf).isVarying())
      Sum = B.CreateAdd(B.CreateMul(B.CreateTrunc(L.vector(Leaf), Sum->getType()), L.splat(B.getInt32(Factor))), Sum);
  return Sum;
}

Value *pointerVector(Lanes &L, const Address &Place) {
  if (!Place.IsShort)
    return Place.Offset ? L.B.CreatePtrAdd(L.vector(Place.Root), L.B.getInt64(Place.Offset)) : L.vector(Place.Root);
  // The constant joins the base, which leaves a gather its 32-bit indices.
  Value *Base = L.B.CreatePtrAdd(L.scalar(Place.Root), L.B.getInt64(Place.Offset));
  Value *Indices = L.B.CreateSExt(indexVector(L, Place), L.wide(L.B.getInt64Ty()));
  return L.B.CreateGEP(ArrayType::get(L.B.getInt8Ty(), Place.Unit), Base, Indices);
}

SmallVector<Value *, 16> lanePointers(Lanes &L, const Address &Place, Mask Active, bool ForWriting) {
  IRBuilder<> &B = L.B;
  SmallVector<Value *, 16> Pointers;
  if (Place.Stride && Active.isFull()) {
    Value *First = firstPointer(L, Place);
    for (int64_t Lane = 0; Lane < L.Width; ++Lane)
      Pointers.push_back(B.CreatePtrAdd(First, B.getInt64(Lane * *Place.Stride)));
  } else if (Place.IsShort && (Active.isFull() || (!ForWriting && Place.Offset % Place.Unit == 0))) {
    // An active lane reads this much from the object, so an inactive one can read as much from its start.
    Value *Indices = indexVector(L, Place);
    if (!Active.isFull())
      Indices = B.CreateSelect(Active.Bits, B.CreateAdd(Indices, L.splat(B.getInt32(Place.Offset / Place.Unit))),
                               L.splat(B.getInt32(0)));
    for (unsigned Lane = 0; Lane < L.Width; ++Lane)
      Pointers.push_back(
          indexInto(L, Place, B.CreateExtractElement(Indices, Lane), Place.Unit, Active.isFull() ? Place.Offset : 0));
  } else {
    Value *All = pointerVector(L, Place);
    if (!Active.isFull())
      All = B.CreateSelect(Active.Bits, All, L.splat(B.CreateAddrSpaceCast(L.unusedMemory(), Place.Root->getType())));
    for (unsigned Lane = 0; Lane < L.Width; ++Lane)
      Pointers.push_back(B.CreateExtractElement(All, Lane));
  }
  return Pointers;
}

} // namespace weft::compiler
