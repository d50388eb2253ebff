#include "weft/process/HostSanitizer.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the sanitizer's interface.
#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] void __tsan_acquire(void *);
[[gnu::weak]] void __tsan_release(void *);
[[gnu::weak]] void AnnotateIgnoreWritesBegin(const char *, int);
[[gnu::weak]] void AnnotateIgnoreWritesEnd(const char *, int);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace weft {
namespace {

#ifdef WEFT_THREAD_SANITIZER
constexpr bool Instrumented = true;
#else
constexpr bool Instrumented = false;
#endif

char AllCalls;

} // namespace

const bool HiddenFromSanitizer::Needed = !Instrumented && __tsan_acquire && AnnotateIgnoreWritesBegin;

void HiddenFromSanitizer::enter() {
  __tsan_release(&AllCalls);
  AnnotateIgnoreWritesBegin(__FILE__, __LINE__); // Ignores reads too.
}

void HiddenFromSanitizer::leave() {
  AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
  __tsan_acquire(&AllCalls);
}

} // namespace weft
