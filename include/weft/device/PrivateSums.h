#pragma once

#include "weft/abi/Variant.h"
#include "weft/device/Allocation.h"
#include "weft/device/Team.h"

#include <atomic>
#include <span>

namespace weft::device {

struct SummedBuffer {
  abi::AtomicSum Sum;
  uint32_t ArgumentOffset = 0;
  std::span<std::byte> Bytes;
};

/// Gives each thread of a launch its own copy of the buffers that the kernel only sums into, and merges the copies.
///
/// A copy of floats starts from the buffer's values. An element that one thread alone has changed then gets just the
/// bits that its atomic operations would have left.
class PrivateSums {
  struct Copy {
    Allocation Memory; ///< The argument block, and then the buffers.
    bool IsUsed = false;
    alignas(64) std::atomic<bool> IsLent{false};
  };

public:
  /// Whether the copies take little memory, and little time beside so many work-items.
  static bool areWorthIt(std::span<const SummedBuffer> Buffers, uint64_t Items, uint32_t Workers);

  /// Throws std::bad_alloc.
  PrivateSums(std::vector<SummedBuffer> Summed, std::span<const std::byte> Block, const Team &Threads);

  /// The sole use of a set of copies. There are as many sets as the team has workers.
  class Loan {
  public:
    explicit Loan(PrivateSums &From) : Own(From.lend()) {}
    Loan(const Loan &) = delete;
    ~Loan() { Own.IsLent.store(false, std::memory_order_release); }

    /// For abi::Launch::Arguments.
    const void *arguments() const { return Own.Memory.data(); }

  private:
    Copy &Own;
  };

  /// Is atomic for each element, as other launches may be summing too.
  void merge();

private:
  Copy &lend();

  std::vector<SummedBuffer> Buffers;
  std::vector<size_t> Offsets; ///< Of the buffers in a copy.
  const Team &Workers;
  size_t CopyBytes;
  Allocation Start; ///< What each copy starts as.
  std::vector<Copy> Copies;
};

} // namespace weft::device
