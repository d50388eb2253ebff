#include "weft/runtime/SharedMemory.h"

#include "weft/abi/Launch.h"

#include <mutex>

namespace weft {
namespace {

check::host::NewStorage::Reach reachOf(const SharedBlock &Block) {
  using enum check::host::NewStorage::Reach;
  if (Block.Kind != SharedKind::Svm)
    return Block.Kind == SharedKind::Device ? Mapped : Shared;
  return (Block.Flags & CL_MEM_SVM_ATOMICS) != 0             ? Atomic
         : (Block.Flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0 ? Shared
                                                             : Mapped;
}

} // namespace

SharedMemory::Entry::Entry(const SharedBlock &Wanted, size_t Alignment)
    : Block(Wanted), Room(Block.Kind == SharedKind::Host ? 0 : Block.Size, CL_OUT_OF_RESOURCES) {
  Block.Start =
      check::host::IsWatching ? check::host::allocateWatched(Block.Size + abi::AllocationMargin, Alignment) : nullptr;
  if (!Block.Start) {
    Storage = device::Allocation(Block.Size, Alignment);
    Block.Start = Storage.data();
  }
  if (check::host::IsWatching)
    check::host::addStorage({Block.noun(), Block.Start, Block.Size, reachOf(Block), /*IsUnwritten=*/true});
}

SharedMemory::Entry::~Entry() {
  if (check::host::IsWatching)
    check::host::removeStorage(Block.Start);
}

SharedMemory::~SharedMemory() {
  if (check::host::IsWatching && !Entries.empty())
    check::host::reportPilesOfAllocations();
}

void *SharedMemory::allocate(SharedBlock Block, size_t Alignment) {
  auto New = std::make_unique<Entry>(Block, Alignment);
  std::byte *Start = New->Block.Start;
  const std::lock_guard Guard(Lock);
  Entries.emplace(Start, std::move(New));
  return Start;
}

std::optional<SharedBlock> SharedMemory::find(const void *Address) const {
  const std::shared_lock Guard(Lock);
  auto After = Entries.upper_bound(Address);
  // Filled even if it ends up empty: optimised callers may look inside first, which valgrind would report.
  std::optional Found(After == Entries.begin() ? SharedBlock() : (--After)->second->Block);
  if (!std::less<const void *>()(Address, Found->Start + Found->Size))
    Found.reset();
  return Found;
}

std::vector<SharedBlock> SharedMemory::blocks() const {
  const std::shared_lock Guard(Lock);
  std::vector<SharedBlock> All;
  All.reserve(Entries.size());
  for (const auto &[Start, Known] : Entries)
    All.push_back(Known->Block);
  return All;
}

bool SharedMemory::remove(const void *Start) {
  std::unique_lock Guard(Lock);
  const auto Node = Entries.extract(Start);
  Guard.unlock();
  return !Node.empty();
}

} // namespace weft
