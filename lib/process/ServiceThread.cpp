#include "weft/process/ServiceThread.h"

#include "weft/process/HostCpus.h"
#include "weft/process/HostSanitizer.h"

#include <csignal>
#include <memory>
#include <pthread.h>
#include <vector>

// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming): the sanitizer's interface.
extern "C" [[gnu::weak, gnu::visibility("default")]] void __lsan_ignore_object(const void *);

namespace weft {
namespace {

thread_local bool IsServiceThread = false;

struct Start {
  const char *Name;
  std::function<void()> Body;
  std::vector<unsigned> Cpus;
  const void *ThreadVector = nullptr;
};

/// glibc points only into the middle of a thread's vector of thread-local blocks, so valgrind calls it possibly lost
/// if the thread outlives main(). This is its start, which is never read through.
const void *startOfThreadVector() {
  constexpr size_t HeaderBytes = 2 * sizeof(void *);
  return reinterpret_cast<char *const *>(pthread_self())[1] - HeaderBytes;
}

void *runThread(void *Argument) {
  const HiddenFromSanitizer Hidden;
  const std::unique_ptr<Start> Work(static_cast<Start *>(Argument));
  Work->ThreadVector = startOfThreadVector();
  pthread_setname_np(pthread_self(), Work->Name);
  bindThisThread(Work->Cpus);
  IsServiceThread = true;
  Work->Body();
  return nullptr;
}

} // namespace

bool startServiceThread(const char *Name, std::function<void()> Body) {
  auto *Work = new Start{Name, std::move(Body), hostCpus()};
  // In a forked child the thread is gone, and a host's LeakSanitizer would report what it held.
  if (__lsan_ignore_object)
    __lsan_ignore_object(Work);
  sigset_t All, Previous;
  sigfillset(&All);
  // A blocked fault would end the process without the host's crash handler.
  for (const int Fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP})
    sigdelset(&All, Fault);
  pthread_sigmask(SIG_SETMASK, &All, &Previous);
  pthread_t Thread;
  const bool Started = pthread_create(&Thread, nullptr, runThread, Work) == 0;
  pthread_sigmask(SIG_SETMASK, &Previous, nullptr);
  if (Started)
    pthread_detach(Thread);
  else
    delete Work;
  return Started;
}

bool onServiceThread() { return IsServiceThread; }

} // namespace weft
