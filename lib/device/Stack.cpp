#include "Stack.h"

#include <optional>
#include <pthread.h>
#include <sys/mman.h>
#include <utility>

namespace weft::device {
namespace {

/// For printf, the checks, enqueue_kernel and the host's signal handlers. Only pages that are touched take memory.
constexpr size_t CalleeBytes = size_t{512} << 10;
constexpr size_t SizeUnit = size_t{1} << 20;
/// On both sides, since valgrind takes a shorter move of the stack pointer for a frame, and not for another stack.
constexpr size_t GuardBytes = size_t{2} << 20;

struct Stack {
  std::byte *Lowest = nullptr;
  size_t Bytes = 0;
};

/// Empty while it is in use. It has no destructor, as those of the main thread run before the host's last launches may.
thread_local Stack IdleStack;

Stack mapStack(size_t Bytes) {
  const size_t Whole = Bytes + 2 * GuardBytes;
  void *Start = mmap(nullptr, Whole, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (Start == MAP_FAILED)
    return {};
  std::byte *Lowest = static_cast<std::byte *>(Start) + GuardBytes;
  if (mprotect(Lowest, Bytes, PROT_READ | PROT_WRITE) == 0)
    return {Lowest, Bytes};
  munmap(Start, Whole);
  return {};
}

void unmapStack(Stack Old) {
  if (Old.Lowest)
    munmap(Old.Lowest - GuardBytes, Old.Bytes + 2 * GuardBytes);
}

void unmapAtThreadExit() {
  static const std::optional<pthread_key_t> Key = [] {
    pthread_key_t Created{};
    const auto Unmap = [](void *Idle) { unmapStack(std::exchange(*static_cast<Stack *>(Idle), {})); };
    return pthread_key_create(&Created, Unmap) == 0 ? std::optional(Created) : std::nullopt;
  }();
  if (Key)
    pthread_setspecific(*Key, &IdleStack);
}

} // namespace

bool runOnMappedStack(uint64_t FrameBytes, const void *State, StackFunction Function) {
  Stack Own = std::exchange(IdleStack, {});
  if (const size_t Needed = FrameBytes + CalleeBytes; Own.Bytes < Needed) [[unlikely]] {
    unmapStack(Own);
    Own = mapStack((Needed + SizeUnit - 1) / SizeUnit * SizeUnit);
    if (!Own.Lowest)
      return false;
    unmapAtThreadExit();
  }
  callOnStack(State, Function, Own.Lowest + Own.Bytes);
  unmapStack(std::exchange(IdleStack, Own));
  return true;
}

} // namespace weft::device
