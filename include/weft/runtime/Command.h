#pragma once

#include "weft/runtime/Event.h"

#include <array>
#include <memory>
#include <span>

namespace weft {

struct TraceSpan;

/// Work in a queue, and its event. Queue::create makes one, and Queue::submit starts it on its way.
class Command : public Event, public device::Task {
public:
  struct Timestamps {
    uint64_t Queued = 0;
    uint64_t Submitted = 0;
    uint64_t Started = 0;
    uint64_t Ended = 0;
    uint64_t Completed = 0; ///< Later than Ended only where kernels have enqueued others.
  };

  Context &context() const override;
  Queue *queue() const override { return Home; }
  /// Kept only in a queue that profiles.
  const Timestamps &timestamps() const { return Times; }

  /// Counts one thing less to wait for.
  void resolveDependency(ReadyCommands &Ready);

  /// Keeps the command from running if this event of its wait list, which has ended, has failed.
  void inheritFailure(const Event &Earlier);

  /// Does the work of a command that is never submitted, on the workers of one that is running. It may be done again,
  /// but not by two threads at once. Throws what execute() does.
  void executeAsPartOf(const Command &Whole);

protected:
  enum class Cost : uint8_t {
    Negligible,    ///< Certainly brief, so whichever thread finds it ready does it.
    ProbablyBrief, ///< Not worth waking a worker for at once.
    Substantial,
  };

  static Cost costOf(uint64_t ExpectedNanoseconds) {
    return ExpectedNanoseconds < device::BriefNanoseconds ? Cost::ProbablyBrief : Cost::Substantial;
  }

  explicit Command(Cost Expected) : Event(0, CL_QUEUED), ExpectedCost(Expected) {}

  /// Does the work. May throw ApiError or std::bad_alloc, which fail the command.
  virtual void execute() = 0;
  /// Lets go of all that the work needed, whether it has been done or not. The event may live on long after this.
  virtual void releaseResources() = 0;
  /// Adds to what a trace says of the command.
  virtual void describe(TraceSpan &) const {}

  /// Tells the host's checks what it is going to use.
  virtual void declare(check::host::Step &, bool /*IsBlocking*/) {}

  /// Null unless the host is watched.
  check::host::Step *step() const { return Watched.get(); }
  const device::Team &team() const { return *Workers; }
  void markOwnWorkEnded() { Times.Ended = device::now(); }

private:
  friend class Queue;
  friend class ReadyCommands;

  Task *run() noexcept override;
  void destroy() override;
  device::Interest interest() const override;
  void noteObserved() const override { check::host::observe(*Watched); }
  void dependOn(Event &Earlier, Dependency &Edge, bool PassesFailure);
  void markSubmitted();
  void recordEnd(uint64_t WholeStarted = 0);
  void perform(ReadyCommands &Ready) noexcept;
  cl_int attempt() noexcept;
  cl_int executeCatching() noexcept;

  Queue *Home = nullptr; ///< Counted; destroy() drops it.
  Command *Older = nullptr;
  Command *Newer = nullptr;
  std::atomic<uint32_t> Unresolved{1};
  uint32_t BlockBytes = 0;
  std::atomic<bool> DependencyFailed{false};
  Cost ExpectedCost;
  bool FollowsAllOlder = false;
  Timestamps Times;
  std::array<Dependency, 3> FewEdges;
  std::unique_ptr<Dependency[]> ManyEdges;
  std::shared_ptr<check::host::Step> Watched;
};

} // namespace weft
