#include "weft/device/PrivateSums.h"

#include "Pool.h"

#include "weft/abi/Launch.h"
#include "weft/device/ParallelFor.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace weft::device {
namespace {

using Kind = abi::AtomicSum::Kind;

size_t aligned(size_t Bytes) { return (Bytes + abi::MemoryAlignment - 1) & -abi::MemoryAlignment; }

template <class Word> Word identityOf(Kind Operation) {
  using Signed = std::numeric_limits<std::make_signed_t<Word>>;
  switch (Operation) {
  case Kind::Min: return Signed::max();
  case Kind::Max: return Signed::min();
  case Kind::UnsignedMin:
  case Kind::And: return ~Word{0};
  default: return 0;
  }
}

/// What an element that holds Now becomes, where a copy has gone from Start to End.
template <class Word> Word merged(Kind Operation, Word Now, Word Start, Word End) {
  using Signed = std::make_signed_t<Word>;
  using Real = std::conditional_t<sizeof(Word) == sizeof(float), float, double>;
  switch (Operation) {
  case Kind::Add: return Now + End;
  case Kind::Min: return std::min<Signed>(Now, End);
  case Kind::Max: return std::max<Signed>(Now, End);
  case Kind::UnsignedMin: return std::min(Now, End);
  case Kind::UnsignedMax: return std::max(Now, End);
  case Kind::And: return Now & End;
  case Kind::Or: return Now | End;
  case Kind::Xor: return Now ^ End;
  case Kind::AddFloat: break;
  }
  if (Now == Start)
    return End;
  const Real Sum = std::bit_cast<Real>(Now) + (std::bit_cast<Real>(End) - std::bit_cast<Real>(Start));
  return std::bit_cast<Word>(std::isnan(Sum) ? std::numeric_limits<Real>::quiet_NaN() : Sum);
}

template <class Word> void start(const SummedBuffer &Buffer, std::byte *Into) {
  auto *Shared = reinterpret_cast<Word *>(Buffer.Bytes.data()), *Own = reinterpret_cast<Word *>(Into);
  const size_t Count = Buffer.Bytes.size() / sizeof(Word);
  if (Buffer.Sum.Operation != Kind::AddFloat)
    return void(std::fill_n(Own, Count, identityOf<Word>(Buffer.Sum.Operation)));
  for (size_t Index = 0; Index < Count; ++Index)
    Own[Index] = std::atomic_ref(Shared[Index]).load(std::memory_order_relaxed);
}

template <class Word>
void mergeElements(const SummedBuffer &Buffer, const std::byte *Started, std::span<const std::byte *const> Ended,
                   uint64_t First, uint64_t End) {
  for (uint64_t Index = First; Index < End; ++Index) {
    const Word Start = reinterpret_cast<const Word *>(Started)[Index];
    const std::atomic_ref Shared(reinterpret_cast<Word *>(Buffer.Bytes.data())[Index]);
    Word Seen = Shared.load(std::memory_order_relaxed), Total = 0;
    do {
      Total = Seen;
      for (const std::byte *Each : Ended)
        if (const Word Own = reinterpret_cast<const Word *>(Each)[Index]; Own != Start)
          Total = merged(Buffer.Sum.Operation, Total, Start, Own);
    } while (Total != Seen && !Shared.compare_exchange_weak(Seen, Total, std::memory_order_relaxed));
  }
}

} // namespace

bool PrivateSums::areWorthIt(std::span<const SummedBuffer> Buffers, uint64_t Items, uint32_t Workers) {
  constexpr uint64_t MostBytes = 64 << 20, BytesForEachItem = 64, AlwaysBytes = 4096;
  uint64_t Bytes = 0;
  for (const SummedBuffer &Each : Buffers) {
    if (Each.Bytes.empty() || reinterpret_cast<uintptr_t>(Each.Bytes.data()) % Each.Sum.Bytes != 0)
      return false;
    Bytes += Each.Bytes.size();
  }
  return Bytes * (Workers + 1) <= MostBytes && (Bytes <= AlwaysBytes || Bytes * Workers / BytesForEachItem <= Items);
}

PrivateSums::PrivateSums(std::vector<SummedBuffer> Summed, std::span<const std::byte> Block, const Team &Threads)
    : Buffers(std::move(Summed)), Workers(Threads), CopyBytes(aligned(Block.size())), Copies(Threads.size()) {
  for (const SummedBuffer &Each : Buffers) {
    Offsets.push_back(CopyBytes);
    CopyBytes += aligned(Each.Bytes.size());
  }
  for (Copy &Each : Copies)
    Each.Memory = Allocation(CopyBytes);
  Start = Allocation(CopyBytes);
  std::ranges::copy(Block, Start.data());
  for (size_t Index = 0; Index < Buffers.size(); ++Index)
    (Buffers[Index].Sum.Bytes == 4 ? start<uint32_t> : start<uint64_t>)(Buffers[Index], Start.data() + Offsets[Index]);
}

PrivateSums::Copy &PrivateSums::lend() {
  // A thread mostly finds the set that is in its cache.
  size_t Rank = Workers.rankOf(Pool::seatOfThisThread()) % Copies.size();
  while (Copies[Rank].IsLent.exchange(true, std::memory_order_acquire))
    Rank = (Rank + 1) % Copies.size();
  Copy &Own = Copies[Rank];
  if (!std::exchange(Own.IsUsed, true)) {
    std::memcpy(Own.Memory.data(), Start.data(), CopyBytes);
    for (size_t Index = 0; Index < Buffers.size(); ++Index) {
      const std::byte *Buffer = Own.Memory.data() + Offsets[Index];
      std::memcpy(Own.Memory.data() + Buffers[Index].ArgumentOffset, static_cast<const void *>(&Buffer), sizeof Buffer);
    }
  }
  return Own;
}

void PrivateSums::merge() {
  constexpr uint64_t NanosecondsForEachElement = 3;
  for (size_t Index = 0; Index < Buffers.size(); ++Index) {
    const SummedBuffer &Buffer = Buffers[Index];
    std::vector<const std::byte *> Ended;
    for (const Copy &Each : Copies)
      if (Each.IsUsed)
        Ended.push_back(Each.Memory.data() + Offsets[Index]);
    const auto Merge = Buffer.Sum.Bytes == 4 ? mergeElements<uint32_t> : mergeElements<uint64_t>;
    const uint64_t Count = Buffer.Bytes.size() / Buffer.Sum.Bytes;
    parallelFor(Workers, Count, Count * NanosecondsForEachElement,
                [&](uint64_t First, uint64_t End) { Merge(Buffer, Start.data() + Offsets[Index], Ended, First, End); });
  }
}

} // namespace weft::device
