#pragma once

#include "weft/device/Futex.h"

#include <array>
#include <atomic>
#include <cstddef>

namespace weft {

/// Recycles the memory of one queue's commands, which one thread takes and usually another gives back.
class BlockPool {
public:
  static constexpr size_t Alignment = 128;

  ~BlockPool();

  void *take(size_t Bytes);
  void giveBack(void *Block, size_t Bytes);

private:
  struct FreeBlock {
    FreeBlock *Next;
  };
  struct SizeClass {
    device::SpinLock TakersLock;
    FreeBlock *Spare = nullptr;
    alignas(device::SharingDistance) std::atomic<FreeBlock *> Returned{nullptr};
    std::atomic<size_t> Existing{0};
  };

  static constexpr std::array<size_t, 3> ClassBytes{512, 1024, 2048};
  static constexpr size_t MaxKeptBytes = size_t{16} << 20; ///< In each class.

  static size_t classOf(size_t Bytes);

  std::array<SizeClass, ClassBytes.size()> Classes;
};

} // namespace weft
