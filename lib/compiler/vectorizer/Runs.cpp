#include "Emit.h"

#include <llvm/Analysis/VectorUtils.h>

using namespace llvm;

namespace weft::compiler {

Runs::Runs(ArrayRef<int64_t> Given, Type *Ty)
    : Places(Given), Element(Ty), Bytes(Ty->isPointerTy() ? 8 : Ty->getScalarSizeInBits() / 8) {
  SmallVector<int64_t, 32> Sorted = Places;
  sort(Sorted);
  Sorted.erase(unique(Sorted), Sorted.end());
  Distinct = Sorted.size();
  for (const int64_t Place : Sorted)
    if (!Starts.empty() && Starts.back().first + Starts.back().second * Bytes == Place)
      ++Starts.back().second;
    else
      Starts.emplace_back(Place, 1);
}

Value *Runs::load(IRBuilder<> &B, Value *Pointer) const {
  const int Length = static_cast<int>(Places.size());
  Value *Result = PoisonValue::get(FixedVectorType::get(Element, Length));
  for (const auto [Start, Count] : Starts) {
    Value *Run =
        B.CreateAlignedLoad(FixedVectorType::get(Element, Count), B.CreatePtrAdd(Pointer, B.getInt64(Start)), Align(1));
    SmallVector<int, 32> Spread, Merge;
    for (const auto [Index, Place] : enumerate(Places)) {
      const bool IsInRun = Place >= Start && Place < Start + Count * Bytes && (Place - Start) % Bytes == 0;
      Spread.push_back(IsInRun ? static_cast<int>((Place - Start) / Bytes) : PoisonMaskElem);
      Merge.push_back(static_cast<int>(Index) + (IsInRun ? Length : 0));
    }
    Result = B.CreateShuffleVector(Result, B.CreateShuffleVector(Run, Spread), Merge);
  }
  return Result;
}

void Runs::store(IRBuilder<> &B, Value *Pointer, Value *Vector) const {
  for (const auto [Start, Count] : Starts) {
    SmallVector<int, 32> Order;
    for (unsigned Index = 0; Index < Count; ++Index)
      Order.push_back(static_cast<int>(find(Places, Start + Index * Bytes) - Places.begin()));
    B.CreateAlignedStore(B.CreateShuffleVector(Vector, Order), B.CreatePtrAdd(Pointer, B.getInt64(Start)), Align(1));
  }
}

} // namespace weft::compiler
