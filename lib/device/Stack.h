// A kernel may run on a thread of the host, or in one of its coroutines, and nothing tells how much stack those have.
#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::device {

/// Frames up to this size are no more than any call of the API takes.
inline constexpr uint64_t SmallFrameBytes = 4096;

using StackFunction = void (*)(const void *State);

/// Calls the function with the stack pointer at Top, which is aligned to 16 bytes. Debuggers can unwind through it.
void callOnStack(const void *State, StackFunction Function, std::byte *Top);

/// Calls the function on a guarded stack that this thread keeps. Gives false if there is no memory for one.
bool runOnMappedStack(uint64_t FrameBytes, const void *State, StackFunction Function);

/// Runs Body, which must not throw, where there is room for frames of that size and for what kernels call in the
/// runtime. Gives false if there is no memory for that.
template <class Function> bool runWithStack(uint64_t FrameBytes, const Function &Body) {
  if (FrameBytes > SmallFrameBytes)
    return runOnMappedStack(FrameBytes, &Body, [](const void *Erased) { (*static_cast<const Function *>(Erased))(); });
  Body();
  return true;
}

} // namespace weft::device
