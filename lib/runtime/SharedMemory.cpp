#include "weft/runtime/SharedMemory.h"

#include <mutex>

namespace weft {

void *SharedMemory::allocate(SharedBlock Block, size_t Alignment) {
  device::Allocation Storage(Block.Size, Alignment);
  Block.Start = Storage.data();
  const std::lock_guard Guard(Lock);
  Entries.emplace(Block.Start, Entry{Block, std::move(Storage)});
  return Block.Start;
}

std::optional<SharedBlock> SharedMemory::find(const void *Address) const {
  const std::shared_lock Guard(Lock);
  auto After = Entries.upper_bound(Address);
  // Filled even if it ends up empty: optimised callers may look inside first, which valgrind would report.
  std::optional Found(After == Entries.begin() ? SharedBlock() : (--After)->second.Block);
  if (!std::less<const void *>()(Address, Found->Start + Found->Size))
    Found.reset();
  return Found;
}

std::vector<SharedBlock> SharedMemory::blocks() const {
  const std::shared_lock Guard(Lock);
  std::vector<SharedBlock> All;
  All.reserve(Entries.size());
  for (const auto &[Start, Known] : Entries)
    All.push_back(Known.Block);
  return All;
}

device::Allocation SharedMemory::remove(const void *Start) {
  const std::lock_guard Guard(Lock);
  auto Node = Entries.extract(Start);
  return Node ? std::move(Node.mapped().Storage) : device::Allocation();
}

} // namespace weft
