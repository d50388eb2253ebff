#include "Loading.h"

#include "weft/process/ForkSafe.h"
#include "weft/process/ServiceThread.h"

#include <chrono>
#include <new>
#include <vector>

namespace weft::build {
namespace {

/// Far longer than a load takes, unless the linker's lock is held.
constexpr std::chrono::milliseconds Patience{20};

struct Errands {
  void forgetParent() { Awaited.clear(); }

  std::vector<std::shared_ptr<Loading>> Awaited; ///< Those without which one of Weft's threads cannot go on.
};

std::atomic<bool> EverAwaited{false};

} // namespace

void Loading::attempt() noexcept {
  const std::shared_ptr<const KernelObject> Wanted = [this] {
    const ForkSafe<Errands> Guard;
    return Object;
  }();
  if (!Wanted)
    return;
  VariantOutcome Result;
  try {
    Result = loadKernelObject(*Wanted);
  } catch (const std::bad_alloc &) {
    Result.Log = "out of memory";
  }
  ForkSafe<Errands> All;
  if (isDone())
    return;
  Outcome = std::move(Result);
  Object = nullptr;
  Done.store(true, std::memory_order_release);
  std::erase_if(All->Awaited, [this](const std::shared_ptr<Loading> &Each) { return Each.get() == this; });
  All.notifyAll();
}

bool Loading::delegate() {
  return startServiceThread("weft-loader", [Self = shared_from_this()] { Self->attempt(); });
}

const VariantOutcome &Loading::wait() {
  if (!isDone() && (!onServiceThread() || !delegate()))
    attempt();
  ForkSafe<Errands> All;
  if (!isDone()) {
    All->Awaited.push_back(shared_from_this());
    EverAwaited.store(true, std::memory_order_relaxed);
    All.waitUntil([this] { return isDone(); });
  }
  return Outcome;
}

const VariantOutcome *Loading::waitBriefly() {
  if (!HasWaited.exchange(true)) {
    if (!delegate())
      attempt();
    ForkSafe<Errands>().waitFor(Patience, [this] { return isDone(); });
  }
  return isDone() ? &Outcome : nullptr;
}

void helpLoading() noexcept {
  while (EverAwaited.load(std::memory_order_relaxed) && !onServiceThread()) {
    std::shared_ptr<Loading> Next;
    if (const ForkSafe<Errands> All; !All->Awaited.empty())
      Next = All->Awaited.front();
    if (!Next)
      return;
    Next->attempt();
  }
}

} // namespace weft::build
