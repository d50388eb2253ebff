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
  if (After == Entries.begin())
    return std::nullopt;
  const SharedBlock &Block = (--After)->second.Block;
  return std::less<const void *>()(Address, Block.Start + Block.Size) ? std::optional(Block) : std::nullopt;
}

std::vector<SharedBlock> SharedMemory::blocks() const {
  const std::shared_lock Guard(Lock);
  std::vector<SharedBlock> All;
  All.reserve(Entries.size());
  for (const auto &[Start, Each] : Entries)
    All.push_back(Each.Block);
  return All;
}

device::Allocation SharedMemory::remove(const void *Start) {
  const std::lock_guard Guard(Lock);
  auto Node = Entries.extract(Start);
  return Node ? std::move(Node.mapped().Storage) : device::Allocation();
}

} // namespace weft
