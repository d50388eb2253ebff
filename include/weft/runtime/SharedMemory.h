// Memory that the application holds by address: shared virtual memory and Intel's unified shared memory.
#pragma once

#include "weft/device/Allocation.h"
#include "weft/runtime/Device.h"
#include "weft/runtime/Reservation.h"

#include <map>
#include <optional>
#include <shared_mutex>
#include <vector>

namespace weft {

enum class SharedKind : uint8_t { Svm, Host, Device, Shared };

struct SharedBlock {
  SharedKind Kind = SharedKind::Svm;
  std::byte *Start = nullptr;
  size_t Size = 0;
  Device *Home = nullptr; ///< One of the context's devices, or null.
  cl_bitfield Flags = 0;  ///< Those of clSVMAlloc, or else CL_MEM_ALLOC_FLAGS_INTEL.

  const char *noun() const { return Kind == SharedKind::Svm ? "an SVM allocation" : "a USM allocation"; }
  bool holds(const void *Address, size_t Bytes) const {
    return Bytes <= Size - (static_cast<const std::byte *>(Address) - Start);
  }
};

/// A context's blocks.
class SharedMemory {
public:
  ~SharedMemory();

  /// Fills in the block's Start, and returns it.
  void *allocate(SharedBlock Block, size_t Alignment);

  /// The block that holds this address, in logarithmic time.
  std::optional<SharedBlock> find(const void *Address) const;

  /// All blocks, in ascending order.
  std::vector<SharedBlock> blocks() const;

  /// False if no block starts here.
  bool remove(const void *Start);

private:
  struct Entry {
    Entry(const SharedBlock &Wanted, size_t Alignment);
    ~Entry();

    SharedBlock Block;
    Reservation Room;
    device::Allocation Storage; ///< Empty where the host's checks hold the memory.
  };

  mutable std::shared_mutex Lock;
  std::map<const void *, std::unique_ptr<Entry>> Entries;
};

} // namespace weft
