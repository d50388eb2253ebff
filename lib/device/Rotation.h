#pragma once

#include "weft/abi/Waiting.h"
#include "weft/device/Allocation.h"
#include "weft/device/Futex.h"

#include <functional>
#include <list>

namespace weft::device {

/// Runs the groups of a launch that may wait for each other, on any number of threads.
///
/// Groups start in their order, so all that are earlier than one which waits have started. One that waits goes to
/// the back of a queue, from which any thread takes it. When none has finished for a while, more are started.
class Rotation {
public:
  struct Groups {
    uint64_t Count = 0;
    size_t ArenaBytes = 0;
    size_t RecordOffset = 0; ///< Of the abi::WaitRecord, in an arena.
    /// One thread runs them, and must do so in the same order every time.
    bool IsRepeatable = false;
    /// Prepares an arena for the group that starts at this place in the order, and returns its number.
    std::function<uint64_t(uint64_t Place, std::byte *Arena)> Start;
    /// Lets a group run until it has finished or waits.
    std::function<void(uint64_t Number, std::byte *Arena)> Run;
    /// Is called now and then while a thread finishes no group.
    std::function<void()> WhileHeld;
  };

  /// How many groups may have started and not finished.
  static uint64_t mostAtOnce(size_t ArenaBytes);

  explicit Rotation(Groups Launch) : Launch(std::move(Launch)) {}

  /// Returns once every group has finished or is another thread's.
  void serve() noexcept;

  /// It is not if memory ran out.
  bool isFinished() const { return Finished.load() == Launch.Count; }

private:
  struct Group {
    Allocation Arena;
    uint64_t Number = 0;
  };
  /// Holds one group or none, which then moves to and from the queue with no allocation.
  using Hand = std::list<Group>;

  abi::WaitRecord &recordOf(const Group &Each) const;
  bool start(Hand &Own);
  bool takeQueued(Hand &Own);
  bool takeTurn(const Group &Own);
  void giveWay(Hand &Own);
  bool wantsAnother();

  const Groups Launch;
  alignas(SharingDistance) std::atomic<uint64_t> Started{0};
  std::atomic<uint64_t> Finished{0};
  std::atomic<bool> HasQueued{false};

  alignas(SharingDistance) SpinLock Lock;
  std::list<Group> Queue;
  uint64_t FinishedBefore = 0;
  uint64_t IdleTurns = 0; ///< Since a group finished, or more were asked for.
  uint64_t IdleSince = 0;
  uint64_t Wanted = 0; ///< Groups to start although others wait.
};

} // namespace weft::device
