#include "ByteRanges.h"

#include <algorithm>
#include <span>

namespace weft::check {
namespace {

constexpr size_t MostRanges = 4096;

ByteRange spanning(ByteRange One, ByteRange Other) {
  return {std::min(One.Start, Other.Start), std::max(One.End, Other.End)};
}

bool joinIfTouching(ByteRange &Old, ByteRange New) {
  if (New.Start > Old.End || Old.Start > New.End)
    return false;
  Old = spanning(Old, New);
  return true;
}

} // namespace

ByteRange hullOf(host::Box Whole) {
  if (Whole.Size.bytes() == 0)
    return {};
  const std::byte *Last = device::rowOf(Whole.Place, Whole.Size, Whole.Size.Rows * Whole.Size.Slices - 1);
  return {addressOf(Whole.Place.Start), addressOf(Last) + Whole.Size.RowBytes};
}

ByteRanges::ByteRanges(host::Box Whole) {
  forEachRow(Whole, [&](const std::byte *Row) { add({addressOf(Row), addressOf(Row) + Whole.Size.RowBytes}); });
}

void ByteRanges::add(ByteRange New) {
  // A kernel mostly goes on where one of its last few accesses ended.
  constexpr size_t Recent = 8;
  if (New.size() != 0)
    Hull = spanning(Hull, New);
  if (IsFull || New.size() == 0)
    return;
  for (ByteRange &Old : std::span(Ranges).last(std::min(Ranges.size(), Recent)))
    if (joinIfTouching(Old, New))
      return;
  // Or it reads the same table again and again.
  const auto Known = std::span(Ranges).first(std::min(Sorted, Ranges.size()));
  if (const auto After = std::ranges::upper_bound(Known, New.Start, {}, &ByteRange::Start);
      After != Known.begin() && After[-1].Start <= New.Start && New.End <= After[-1].End)
    return;
  Ranges.push_back(New);
  if (Ranges.size() == 2 * (Sorted + Recent))
    sort();
}

void ByteRanges::add(const ByteRanges &Other) {
  for (const ByteRange Each : Other.Ranges)
    add(Each);
  Hull = spanning(Hull, Other.Hull);
}

void ByteRanges::sort() {
  std::ranges::sort(Ranges, {}, &ByteRange::Start);
  size_t Kept = 0;
  for (const ByteRange Each : Ranges)
    if (Kept == 0 || !joinIfTouching(Ranges[Kept - 1], Each))
      Ranges[Kept++] = Each;
  IsFull |= Kept > MostRanges;
  Sorted = std::min(Kept, MostRanges);
  Ranges.resize(Sorted);
}

std::optional<ByteRange> ByteRanges::firstInCommon(const ByteRanges &Other) const {
  for (auto Own = Ranges.begin(), Theirs = Other.Ranges.begin(); Own != Ranges.end() && Theirs != Other.Ranges.end();) {
    if (Own->overlaps(*Theirs))
      return ByteRange{std::max(Own->Start, Theirs->Start), std::min(Own->End, Theirs->End)};
    ++(Own->End <= Theirs->Start ? Own : Theirs);
  }
  return std::nullopt;
}

} // namespace weft::check
