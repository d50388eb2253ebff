#include "weft/runtime/BlockPool.h"

#include <algorithm>
#include <mutex>
#include <new>
#include <utility>

namespace weft {
namespace {

constexpr std::align_val_t Aligned{BlockPool::Alignment};

} // namespace

BlockPool::~BlockPool() {
  for (SizeClass &Class : Classes)
    for (FreeBlock *List : {Class.Spare, Class.Returned.load()})
      while (List)
        operator delete(std::exchange(List, List->Next), Aligned);
}

size_t BlockPool::classOf(size_t Bytes) { return std::ranges::lower_bound(ClassBytes, Bytes) - ClassBytes.begin(); }

void *BlockPool::take(size_t Bytes) {
  const size_t Index = classOf(Bytes);
  if (Index == Classes.size())
    return operator new(Bytes, Aligned);
  SizeClass &Class = Classes[Index];
  {
    const std::lock_guard Guard(Class.TakersLock);
    if (!Class.Spare)
      Class.Spare = Class.Returned.exchange(nullptr, std::memory_order_acquire);
    if (Class.Spare)
      return std::exchange(Class.Spare, Class.Spare->Next);
  }
  void *Fresh = operator new(ClassBytes[Index], Aligned);
  Class.Existing.fetch_add(1, std::memory_order_relaxed);
  return Fresh;
}

void BlockPool::giveBack(void *Block, size_t Bytes) {
  const size_t Index = classOf(Bytes);
  if (Index != Classes.size()) {
    SizeClass &Class = Classes[Index];
    if (Class.Existing.load(std::memory_order_relaxed) * ClassBytes[Index] <= MaxKeptBytes) {
      auto *Freed = new (Block) FreeBlock{Class.Returned.load(std::memory_order_relaxed)};
      while (!Class.Returned.compare_exchange_weak(Freed->Next, Freed, std::memory_order_release)) {
      }
      return;
    }
    Class.Existing.fetch_sub(1, std::memory_order_relaxed);
  }
  operator delete(Block, Aligned);
}

} // namespace weft
