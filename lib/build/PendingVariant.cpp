#include "KernelObject.h"
#include "weft/build/Compiler.h"
#include "weft/process/ForkSafe.h"
#include "weft/process/ServiceThread.h"

#include <atomic>
#include <deque>
#include <utility>

namespace weft::build {
namespace {

class Job;

struct JobQueues {
  struct Queue {
    std::deque<std::weak_ptr<Job>> Waiting;
    unsigned Threads = 0;
  };
  Queue Soon, Background;
  uint64_t Generation = 1; ///< Grows with each fork, which voids the claims of the parent's threads.

  Queue &of(Urgency When) { return When == Urgency::Soon ? Soon : Background; }

  void forgetParent() {
    Soon.Threads = Background.Threads = 0;
    ++Generation;
  }
};

class Job final : public PendingVariant {
public:
  Job(std::shared_ptr<const Module> Program, abi::KernelDescription Kernel, abi::VariantKey Key)
      : Program(std::move(Program)), Kernel(std::move(Kernel)), Key(std::move(Key)) {}

  bool ready() const override { return Fetched.load(std::memory_order_acquire); }

  const VariantOutcome &wait() override {
    while (!ready()) {
      fetchUnlessClaimed(Urgency::Soon);
      ForkSafe<JobQueues> Jobs;
      Jobs.waitUntil([&] { return ready() || ClaimedIn != Jobs->Generation; });
    }
    std::call_once(Loaded, [this] { Outcome = loadKernelObject(std::exchange(Object, {})); });
    return Outcome;
  }

  /// Only before the job is shared.
  void loadIfCached() {
    Outcome.Result = findVariant(*Program, Kernel, Key);
    if (Outcome.Result) {
      std::call_once(Loaded, [] {});
      Fetched = true;
    }
  }

  void fetchUnlessClaimed(Urgency When) {
    if (!claim())
      return;
    KernelObject Result;
    try {
      std::optional<KernelObject> Found =
          When == Urgency::Background ? findKernelObject(*Program, Kernel, Key) : std::nullopt;
      Result = Found ? std::move(*Found) : generateKernelObject(*Program, Kernel, Key, When);
    } catch (const std::bad_alloc &) {
      Result.Log = "out of memory";
    }
    ForkSafe<JobQueues> Jobs;
    Object = std::move(Result);
    Fetched.store(true, std::memory_order_release);
    Jobs.notifyAll();
  }

private:
  bool claim() {
    const ForkSafe<JobQueues> Jobs;
    return !ready() && std::exchange(ClaimedIn, Jobs->Generation) != Jobs->Generation;
  }

  std::shared_ptr<const Module> Program;
  abi::KernelDescription Kernel;
  abi::VariantKey Key;
  uint64_t ClaimedIn = 0; ///< Guarded by the queues' lock.
  std::atomic<bool> Fetched = false;
  KernelObject Object;
  std::once_flag Loaded;
  VariantOutcome Outcome;
};

/// Gives null once the queue is empty, and then no longer counts the calling thread.
std::shared_ptr<Job> takeJob(Urgency When) {
  const ForkSafe<JobQueues> Jobs;
  JobQueues::Queue &Queue = Jobs->of(When);
  while (!Queue.Waiting.empty()) {
    std::shared_ptr<Job> Next = Queue.Waiting.front().lock();
    Queue.Waiting.pop_front();
    if (Next)
      return Next;
  }
  --Queue.Threads;
  return nullptr;
}

void serveQueue(Urgency When) {
  while (const std::shared_ptr<Job> Next = takeJob(When))
    Next->fetchUnlessClaimed(When);
}

} // namespace

std::shared_ptr<PendingVariant> startVariant(std::shared_ptr<const Module> Program, abi::KernelDescription Kernel,
                                             abi::VariantKey Key, Urgency When) {
  auto Started = std::make_shared<Job>(std::move(Program), std::move(Kernel), std::move(Key));
  if (When == Urgency::Soon)
    Started->loadIfCached();
  if (Started->ready())
    return Started;

  // One compiler is left for a thread that needs its result now.
  const unsigned MostThreads = When == Urgency::Soon ? compilerLimit() - 1 : 1;
  const ForkSafe<JobQueues> Jobs;
  JobQueues::Queue &Queue = Jobs->of(When);
  Queue.Waiting.push_back(Started);
  if (Queue.Threads < MostThreads && startServiceThread("weft-build", [When] { serveQueue(When); }))
    ++Queue.Threads;
  return Started;
}

} // namespace weft::build
