#include "CallbackThread.h"

#include "weft/process/PerProcess.h"
#include "weft/process/ServiceThread.h"
#include "weft/runtime/Error.h"

#include <utility>

namespace weft {
namespace {

thread_local bool IsCallbackThread = false;
thread_local bool IsInCallback = false;

struct CallbackThread {
  CallbackThread() {
    require(startServiceThread("weft-callbacks", [this] { serve(); }), CL_OUT_OF_HOST_MEMORY,
            "the system has no thread for callbacks");
  }

  [[noreturn]] void serve() {
    IsCallbackThread = IsInCallback = true;
    for (;;) {
      std::unique_lock Guard(Lock);
      Changed.wait(Guard, [this] { return !Waiting.empty(); });
      std::list<EventCallback> Next;
      Next.splice(Next.end(), Waiting, Waiting.begin());
      Guard.unlock();
      Next.front().Function(*Next.front().Subject, Next.front().Status);
      Next.clear();
      Guard.lock();
      ++Finished;
      Changed.notify_all();
    }
  }

  std::mutex Lock;
  std::condition_variable Changed;
  std::list<EventCallback> Waiting;
  std::atomic<uint64_t> Announced{0};
  std::atomic<uint64_t> Finished{0};
  std::atomic<uint64_t> StuckAt{UINT64_MAX}; ///< What Finished was when a wait last ran out of patience.
};

} // namespace

void startCallbackThread() { PerProcess<CallbackThread>::get(); }

// There is no thread only in a forked child, for callbacks that belong to its parent.
void announceCallbacks(size_t Count) noexcept {
  if (CallbackThread *Thread = PerProcess<CallbackThread>::ifMade())
    Thread->Announced += Count;
}

void postCallbacks(std::list<EventCallback> Due) noexcept {
  if (CallbackThread *Thread = PerProcess<CallbackThread>::ifMade()) {
    const std::lock_guard Guard(Thread->Lock);
    Thread->Waiting.splice(Thread->Waiting.end(), Due);
    Thread->Changed.notify_all();
  }
}

void awaitCallbacksBriefly() noexcept {
  constexpr std::chrono::milliseconds Patience{10};
  CallbackThread *Thread = PerProcess<CallbackThread>::ifMade();
  if (!Thread || IsCallbackThread)
    return;
  const uint64_t Goal = Thread->Announced;
  if (Thread->Finished >= Goal || Thread->Finished == Thread->StuckAt)
    return;
  std::unique_lock Guard(Thread->Lock);
  if (!Thread->Changed.wait_for(Guard, Patience, [&] { return Thread->Finished >= Goal; }))
    Thread->StuckAt = Thread->Finished.load();
}

bool callBackAtOnce(const EventCallback::Body &Function, Event &Subject, cl_int Status) {
  if (std::exchange(IsInCallback, true))
    return false;
  Function(Subject, Status);
  IsInCallback = false;
  return true;
}

} // namespace weft
