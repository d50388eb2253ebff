#include "weft/device/Allocation.h"

#include "weft/abi/Launch.h"
#include "weft/device/Machine.h"
#include "weft/process/ForkSafe.h"
#include "weft/settings/Semantics.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>
#include <optional>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

namespace weft::device {
namespace {

constexpr size_t HugePageBytes = size_t{2} << 20;
constexpr size_t LeastMappedBytes = size_t{256} << 10;

/// Blocks start at different offsets, so that streams through several of them fall in different sets of the caches.
constexpr size_t StaggerStep = 4096 + 256, StaggerCount = 16;

size_t roundUp(size_t Value, size_t Unit) { return (Value + Unit - 1) / Unit * Unit; }

struct Mapping {
  std::byte *Start = nullptr;
  size_t Bytes = 0;
};

/// Mappings that have been freed, newest last. Their pages are present already, which saves the faults.
struct SpareMappings {
  static constexpr size_t MaxBytes = size_t{256} << 20;

  void forgetParent() {}

  std::byte *take(size_t Bytes) {
    for (size_t Index = Count; Index-- != 0;)
      if (Kept[Index].Bytes == Bytes)
        return remove(Index).Start;
    return nullptr;
  }

  bool keep(Mapping Freed) {
    const size_t Limit = std::min(MaxBytes, memoryBytes() / 32);
    if (Freed.Bytes > Limit)
      return false;
    while (Count == Kept.size() || Total + Freed.Bytes > Limit) {
      const Mapping Oldest = remove(0);
      munmap(Oldest.Start, Oldest.Bytes);
    }
    Kept[Count++] = Freed;
    Total += Freed.Bytes;
    return true;
  }

  Mapping remove(size_t Index) {
    const Mapping Removed = Kept[Index];
    std::shift_left(Kept.begin() + Index, Kept.begin() + Count--, 1);
    Total -= Removed.Bytes;
    return Removed;
  }

  std::array<Mapping, 16> Kept;
  size_t Count = 0;
  size_t Total = 0;
};

std::byte *mapPages(size_t Bytes, int Flags) {
  void *Start = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | Flags, -1, 0);
  return Start == MAP_FAILED ? nullptr : static_cast<std::byte *>(Start);
}

size_t offsetInHugePage(const std::byte *Address) { return reinterpret_cast<uintptr_t>(Address) % HugePageBytes; }

std::byte *mapHugePages(size_t Bytes) {
  std::byte *Raw = mapPages(Bytes + HugePageBytes, 0);
  if (!Raw)
    throw std::bad_alloc();
  const size_t Before = (HugePageBytes - offsetInHugePage(Raw)) % HugePageBytes;
  if (Before != 0)
    munmap(Raw, Before);
  munmap(Raw + Before + Bytes, HugePageBytes - Before);
  madvise(Raw + Before, Bytes, MADV_HUGEPAGE);
  return Raw + Before;
}

/// Pages that come straight from the system are zero, and stay untouched if that will do.
void fillIfRepeatable(std::byte *Data, size_t Bytes, bool IsZero) {
  if (const abi::Semantics &Meaning = processSemantics(); Meaning.isRepeatable() && !(IsZero && Meaning.FreshByte == 0))
    std::memset(Data, Meaning.FreshByte, Bytes);
}

/// It has no destructor, as those of the main thread run before the host's last launches may.
thread_local Mapping OwnArena;

void clearArena(void *Arena) {
  if (const Mapping Old = std::exchange(*static_cast<Mapping *>(Arena), {}); Old.Start)
    munmap(Old.Start, Old.Bytes);
}

void clearArenaAtThreadExit() {
  static const std::optional<pthread_key_t> Key = [] {
    pthread_key_t Created{};
    return pthread_key_create(&Created, clearArena) == 0 ? std::optional(Created) : std::nullopt;
  }();
  if (Key)
    pthread_setspecific(*Key, &OwnArena);
}

} // namespace

Allocation::Allocation(size_t Bytes, size_t Alignment) {
  Alignment = std::max(Alignment, abi::MemoryAlignment);
  if (Bytes > SIZE_MAX / 2)
    throw std::bad_alloc();
  Bytes += abi::AllocationMargin;
  if (Bytes < LeastMappedBytes) {
    Data = static_cast<std::byte *>(std::aligned_alloc(Alignment, roundUp(Bytes, Alignment)));
    if (!Data)
      throw std::bad_alloc();
    fillIfRepeatable(Data, Bytes, false);
    return;
  }

  size_t Length = roundUp(Bytes + StaggerStep * StaggerCount, getpagesize());
  // A huge page is present as a whole, so the end of a block gets one only if that wastes little.
  if (const size_t Whole = roundUp(Length, HugePageBytes); Whole - Bytes <= Bytes / 16)
    Length = Whole;
  std::byte *Start = ForkSafe<SpareMappings>()->take(Length);
  const bool IsNew = !Start;
  if (IsNew)
    Start = mapHugePages(Length);
  static std::atomic<size_t> Made{0};
  // Three steps at a time keeps neighbours in time well apart.
  const size_t Offset = 3 * Made.fetch_add(1, std::memory_order_relaxed) % StaggerCount * StaggerStep;
  Data = Start + Offset / Alignment * Alignment;
  MappedBytes = Length;
  fillIfRepeatable(Data, Bytes, IsNew);
}

Allocation::~Allocation() {
  if (MappedBytes == 0) {
    std::free(Data);
    return;
  }
  std::byte *Start = Data - offsetInHugePage(Data);
  if (!ForkSafe<SpareMappings>()->keep({Start, MappedBytes}))
    munmap(Start, MappedBytes);
}

std::byte *threadArena(size_t Bytes) noexcept {
  constexpr size_t UsualBytes = size_t{1} << 20, MaxIdleBytes = size_t{16} << 20;
  thread_local size_t PresentBytes = 0;
  Mapping &Own = OwnArena;
  if (Bytes > Own.Bytes || Own.Bytes > std::max(MaxIdleBytes, 4 * Bytes)) [[unlikely]] {
    clearArena(&Own);
    clearArenaAtThreadExit();
    const size_t Length = roundUp(Bytes, UsualBytes);
    Own.Start = mapPages(Length, MAP_NORESERVE);
    Own.Bytes = Own.Start ? Length : 0;
    PresentBytes = 0;
  }
  // A masked load that reaches into a page that was never touched traps to microcode, each time anew.
  if (const size_t Wanted = std::min({Bytes, Own.Bytes, UsualBytes / 2}); Wanted > PresentBytes) [[unlikely]] {
    std::memset(Own.Start + PresentBytes, 0, Wanted - PresentBytes);
    PresentBytes = Wanted;
  }
  return Own.Start;
}

} // namespace weft::device
