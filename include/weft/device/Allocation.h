#pragma once

#include <cstddef>
#include <utility>

namespace weft::device {

/// Memory for kernels, whose contents only the reference and shuffling define. Large blocks lie on huge pages that
/// nobody has touched yet, or that an earlier block of the same size has used.
class Allocation {
public:
  Allocation() = default;
  /// Aligned to abi::MemoryAlignment at least. Throws std::bad_alloc.
  explicit Allocation(size_t Bytes, size_t Alignment = 0);
  Allocation(Allocation &&Other) noexcept { swap(Other); }
  Allocation &operator=(Allocation &&Other) noexcept {
    swap(Other);
    return *this;
  }
  ~Allocation();

  std::byte *data() const { return Data; }

  static constexpr size_t MaxAlignment = size_t{2} << 20;

private:
  void swap(Allocation &Other) noexcept {
    std::swap(Data, Other.Data);
    std::swap(MappedBytes, Other.MappedBytes);
  }

  std::byte *Data = nullptr;
  size_t MappedBytes = 0; ///< Zero for a block from the heap.
};

/// A block that belongs to the calling thread until its next call. A large one takes pages as they are touched. Gives
/// null if there is no room.
std::byte *threadArena(size_t Bytes) noexcept;

} // namespace weft::device
