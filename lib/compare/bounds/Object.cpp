#include "Object.h"

#include "Arithmetic.h"

#include <cstring>

namespace weft::compare::bounds {
namespace {

/// Each array has room for a word after its end.
constexpr uint64_t Spare = sizeof(uint64_t);

uint64_t readBits(const char &At, unsigned Bytes) {
  uint64_t Bits;
  std::memcpy(&Bits, &At, sizeof Bits);
  return Bits & maskOf(8 * Bytes);
}

Value apply(Op Code, unsigned To, unsigned From, const Value &A, const Value &B = {}) {
  return computeIntegers({Code, static_cast<uint8_t>(8 * To), static_cast<uint8_t>(8 * From)}, A, B);
}

Value slice(const Value &Whole, unsigned Bytes, unsigned First, unsigned Count) {
  return apply(Op::Resize, Count, Bytes, apply(Op::ShiftRight, Bytes, Bytes, Whole, exactly(8 * First)));
}

} // namespace

Object::Object(uint64_t Size, bool KeepsTrails) : Lows(Size + Spare), Highs(Size + Spare), Cells(Size) {
  if (KeepsTrails)
    Trails = Sparse<Trail>(Size / 4);
}

bool Object::hasCells(uint64_t Offset, unsigned Bytes) const {
  for (unsigned Index = 0; HasAnyCells && Index < Bytes; ++Index)
    if (Cells[Offset + Index].Bytes != 0)
      return true;
  return false;
}

Value Object::loadWhole(uint64_t Offset, unsigned Bytes) const {
  const Cell Head = Cells[Offset];
  return {.Low = readBits(Lows[Offset], Bytes),
          .High = readBits(Highs[Offset], Bytes),
          .Why = static_cast<Causes>(Head.Why),
          .Zeros = static_cast<uint8_t>(Head.Zeros),
          .IsFloat = Head.IsFloat != 0,
          .MayBeNan = Head.MayBeNan != 0,
          .IsProduct = Head.IsProduct != 0,
          .Blame = Trails ? Trails[Offset / 4] : Trail()};
}

Value Object::loadPieces(uint64_t Offset, unsigned Bytes) const {
  Value Whole;
  for (unsigned Done = 0, Count = 0; Done < Bytes; Done += Count) {
    const Cell Here = Cells[Offset + Done];
    Count = Here.Bytes == 0 ? 1 : std::min<unsigned>(Here.Bytes - Here.Position, Bytes - Done);
    const Value Piece =
        Here.Bytes == 0 ? exactly(readBits(Lows[Offset + Done], 1))
                        : slice(loadWhole(Offset + Done - Here.Position, Here.Bytes), Here.Bytes, Here.Position, Count);
    Whole = apply(Op::Or, Bytes, Bytes, Whole,
                  apply(Op::ShiftLeft, Bytes, Bytes, apply(Op::Resize, Bytes, Count, Piece), exactly(8 * Done)));
  }
  Whole.Blame = Trails ? Trails[Offset / 4] : Trail();
  return Whole;
}

Value Object::load(uint64_t Offset, unsigned Bytes) const {
  if (Offset < LostEnd && Offset + Bytes > LostBegin)
    return anything(8 * Bytes, LostWhy);
  if (!hasCells(Offset, Bytes))
    return exactly(readBits(Lows[Offset], Bytes));
  return sizeAt(Offset) == Bytes ? loadWhole(Offset, Bytes) : loadPieces(Offset, Bytes);
}

void Object::storeWhole(uint64_t Offset, unsigned Bytes, const Value &Stored) {
  std::memcpy(&Lows[Offset], &Stored.Low, Bytes);
  if (Stored.isExact() && !Stored.IsProduct) {
    if (hasCells(Offset, Bytes))
      std::fill_n(&Cells[Offset], Bytes, Cell());
    return;
  }
  HasAnyCells = true;
  std::memcpy(&Highs[Offset], &Stored.High, Bytes);
  for (unsigned Position = 0; Position < Bytes; ++Position)
    Cells[Offset + Position] = {Stored.Why,     Stored.Zeros,    Bytes,           Position,
                                Stored.IsFloat, Stored.MayBeNan, Stored.IsProduct};
  if (Trails)
    Trails[Offset / 4] = Stored.Blame;
}

void Object::splitAt(uint64_t Offset) {
  const Cell Here = Cells[Offset];
  if (Here.Position == 0)
    return;
  const Value Whole = loadWhole(Offset - Here.Position, Here.Bytes);
  for (unsigned Position = 0; Position < Here.Bytes; ++Position)
    storeWhole(Offset - Here.Position + Position, 1, slice(Whole, Here.Bytes, Position, 1));
}

void Object::store(uint64_t Offset, unsigned Bytes, const Value &Stored) {
  if (HasAnyCells) {
    splitAt(Offset);
    splitAt(Offset + Bytes);
  }
  for (unsigned Begin = 0, End = 1; Begin < Bytes; ++End) {
    if (End < Bytes && (Stored.Seams >> End & 1U) == 0)
      continue;
    Value Part = Stored;
    if (Stored.Seams != 0) {
      Part.Low = Stored.Low >> 8 * Begin & maskOf(8 * (End - Begin));
      Part.High = Stored.High >> 8 * Begin & maskOf(8 * (End - Begin));
      Part.Zeros = 0;
    }
    storeWhole(Offset + Begin, End - Begin, Part);
    Begin = End;
  }
}

void Object::forget(uint64_t Begin, uint64_t End, Causes Why) {
  splitAt(Begin);
  splitAt(End);
  HasAnyCells = true;
  std::fill(&Lows[Begin], &Lows[End], 0);
  std::fill(&Highs[Begin], &Highs[End], -1);
  std::fill(&Cells[Begin], &Cells[End], Cell{.Why = Why, .Bytes = 1});
}

bool Object::lose(uint64_t Begin, uint64_t End, Causes Why) {
  const bool Grows = Begin < LostBegin || End > LostEnd;
  LostBegin = std::min(LostBegin, Begin);
  LostEnd = std::max(LostEnd, End);
  LostWhy |= Why;
  return Grows;
}

} // namespace weft::compare::bounds
