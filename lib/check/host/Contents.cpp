#include "Contents.h"

#include "weft/abi/CheckTable.h"
#include "weft/abi/Launch.h"

#include <algorithm>
#include <cstring>

namespace weft::check::host {
namespace {

/// A shadow takes as much again, even where little of the memory is ever used.
constexpr size_t LargestTracked = size_t{1} << 30;

} // namespace

Contents::Contents(size_t Bytes, bool IsUnwritten)
    : Size(Bytes), IsTracked(Bytes <= LargestTracked), Written(IsUnwritten && IsTracked ? 0 : Bytes) {}

Contents Contents::clone() const {
  Contents Copy(Size, /*IsUnwritten=*/false);
  Copy.IsTracked = IsTracked;
  Copy.Written = Written;
  if (Shadow && Copy.shadow())
    std::memcpy(Copy.Shadow.get(), Shadow.get(), Size);
  return Copy;
}

void Contents::stopTracking() {
  IsTracked = false;
  Written = Size;
}

uint8_t *Contents::shadow() {
  if (IsTracked && !Shadow) {
    Shadow.reset(static_cast<uint8_t *>(std::calloc(Size + abi::AllocationMargin, 1)));
    if (Shadow)
      std::memset(&Shadow[Written], abi::NeverWritten, Size - Written);
    else
      stopTracking();
  }
  return IsTracked ? Shadow.get() : nullptr;
}

void Contents::markWritten(size_t Offset, size_t Bytes) {
  if (!Shadow && Offset <= Written)
    Written = std::max(Written, Offset + Bytes);
  else if (uint8_t *All = shadow())
    std::memset(All + Offset, 0, Bytes);
}

void Contents::copyFrom(Contents &Source, size_t From, size_t Offset, size_t Bytes) {
  const uint8_t *Theirs = From + Bytes <= Source.Written ? nullptr : Source.shadow();
  if (!Theirs)
    return markWritten(Offset, Bytes);
  if (uint8_t *Own = shadow()) {
    std::memmove(Own + Offset, Theirs + From, Bytes);
    Written = std::min(Written, Offset);
  }
}

bool Contents::holdsDerived(size_t Offset, size_t Bytes) const {
  return Shadow && Offset + Bytes > Written &&
         std::memchr(&Shadow[Offset], abi::NeverWritten | abi::DerivedBit, Bytes) != nullptr;
}

size_t Contents::firstUnwritten(size_t Offset, size_t Bytes) const {
  const size_t End = Offset + Bytes, First = std::clamp(Written, Offset, End);
  if (!Shadow || !IsTracked)
    return First;
  return std::find_if(Shadow.get() + First, Shadow.get() + End, [](uint8_t Mark) { return Mark != 0; }) - Shadow.get();
}

bool Contents::holdsNothing(size_t Offset, size_t Bytes) const {
  return Offset >= Written && (!Shadow || std::memchr(&Shadow[Offset], 0, Bytes) == nullptr);
}

void Contents::tidy() {
  if (!Shadow)
    return;
  constexpr std::array<uint8_t, 256> Zeros{};
  while (Size - Written >= Zeros.size() && std::memcmp(&Shadow[Written], Zeros.data(), Zeros.size()) == 0)
    Written += Zeros.size();
  while (Written < Size && Shadow[Written] == 0)
    ++Written;
  if (isAllWritten())
    Shadow.reset();
}

} // namespace weft::check::host
