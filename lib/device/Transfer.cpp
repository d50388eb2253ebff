#include "weft/device/Transfer.h"

#include "weft/device/ParallelFor.h"

#include <array>
#include <cstring>

namespace weft::device {
namespace {

constexpr size_t PieceBytes = 4096;

bool isContiguous(Strided Box, Extent Size) {
  return (Size.Rows == 1 || Box.RowPitch == Size.RowBytes) &&
         (Size.Slices == 1 || Box.SlicePitch == Size.RowBytes * Size.Rows);
}

/// Covers the box with calls of Visit(Row, Offset, Bytes), where each offset is a multiple of Piece.
template <class Visitor> void forEachRun(const Team &Workers, Extent Size, size_t Piece, const Visitor &Visit) {
  const size_t Rows = Size.Rows * Size.Slices;
  const uint64_t Expected = transferNanoseconds(Size.bytes());
  if (Expected < BriefNanoseconds) {
    for (size_t Row = 0; Row < Rows; ++Row)
      Visit(Row, 0, Size.RowBytes);
    return;
  }
  const size_t PerRow = (Size.RowBytes + Piece - 1) / Piece;
  parallelFor(Workers, Rows * PerRow, Expected, [&](uint64_t First, uint64_t End) {
    while (First < End) {
      const size_t Start = First % PerRow, Count = std::min(End - First, PerRow - Start);
      Visit(First / PerRow, Start * Piece, std::min(Count * Piece, Size.RowBytes - Start * Piece));
      First += Count;
    }
  });
}

} // namespace

bool overlap(Strided First, Extent FirstSize, Strided Second, Extent SecondSize) {
  if (FirstSize.bytes() == 0 || SecondSize.bytes() == 0)
    return false;
  const size_t FirstRows = FirstSize.Rows * FirstSize.Slices, SecondRows = SecondSize.Rows * SecondSize.Slices;
  const auto EndsBefore = [](Strided Box, Extent Size, size_t Row, const std::byte *Address) {
    return rowOf(Box, Size, Row) + Size.RowBytes <= Address;
  };
  if (EndsBefore(First, FirstSize, FirstRows - 1, Second.Start) ||
      EndsBefore(Second, SecondSize, SecondRows - 1, First.Start))
    return false;
  // The rows of each box ascend, so one walk through both finds any two that meet.
  for (size_t FirstRow = 0, SecondRow = 0; FirstRow < FirstRows && SecondRow < SecondRows;) {
    if (EndsBefore(First, FirstSize, FirstRow, rowOf(Second, SecondSize, SecondRow)))
      ++FirstRow;
    else if (!EndsBefore(Second, SecondSize, SecondRow++, rowOf(First, FirstSize, FirstRow)))
      return true;
  }
  return false;
}

void copy(const Team &Workers, Strided Target, Strided Source, Extent Size) {
  if (isContiguous(Target, Size) && isContiguous(Source, Size))
    Size = {Size.bytes()};
  if (Size.RowBytes == 0)
    return;
  forEachRun(Workers, Size, PieceBytes, [&](size_t Row, size_t Offset, size_t Bytes) {
    std::byte *To = rowOf(Target, Size, Row) + Offset;
    const std::byte *From = rowOf(Source, Size, Row) + Offset;
    if (To != From)
      std::memmove(To, From, Bytes);
  });
}

void fill(const Team &Workers, Strided Target, Extent Size, std::span<const std::byte> Pattern) {
  if (isContiguous(Target, Size))
    Size = {Size.bytes()};
  if (Size.RowBytes == 0)
    return;
  const bool OneByte = std::ranges::all_of(Pattern, [&](std::byte Each) { return Each == Pattern[0]; });
  const size_t Piece = std::min(PieceBytes / Pattern.size() * Pattern.size(), Size.RowBytes);
  alignas(64) std::array<std::byte, PieceBytes> Repeated;
  std::memcpy(Repeated.data(), Pattern.data(), Pattern.size());
  for (size_t Filled = Pattern.size(); !OneByte && Filled < Piece; Filled *= 2)
    std::memcpy(&Repeated[Filled], Repeated.data(), std::min(Filled, Piece - Filled));

  forEachRun(Workers, Size, Piece, [&](size_t Row, size_t Offset, size_t Bytes) {
    std::byte *To = rowOf(Target, Size, Row) + Offset;
    if (OneByte)
      std::memset(To, static_cast<int>(Pattern[0]), Bytes);
    else
      for (size_t Done = 0; Done < Bytes; Done += Piece)
        std::memcpy(To + Done, Repeated.data(), std::min(Piece, Bytes - Done));
  });
}

} // namespace weft::device
