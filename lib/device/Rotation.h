#pragma once

#include "weft/abi/Waiting.h"
#include "weft/device/Allocation.h"
#include "weft/device/Futex.h"

#include <functional>
#include <list>

namespace weft::device {

/// Runs the groups of a launch that may wait for each other, on any number of threads.
///
/// Threads claim groups in their order, and one whose group waits starts all that it has claimed. A group that waits
/// goes to the back of a queue, from which any thread takes it. When none has finished for a while, more are started.
class Rotation {
public:
  struct Groups {
    uint64_t Count = 0;
    uint64_t ItemsEach = 0;
    uint64_t Threads = 0;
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

  explicit Rotation(Groups Given);

  /// Returns once every group has finished or is another thread's.
  void serve() noexcept;

  /// It is not if memory ran out.
  bool isFinished() const { return Finished.load() == Launch.Count; }

private:
  struct Group {
    Allocation Arena;
    uint64_t Number = 0;
    uint32_t IdleCalls = 0; ///< Since a work-item last got past its wait.
  };
  /// Holds one group or none, which then moves to and from the queue with no allocation.
  using Hand = std::list<Group>;

  /// The places in the order that a thread has claimed and not started.
  struct Claim {
    uint64_t Next = 0;
    uint64_t End = 0;
    uint64_t Finished = 0; ///< The thread's groups that Rotation::Finished does not count yet.
  };

  abi::WaitRecord &recordOf(const Group &Each) const;
  void report(Claim &Places);
  bool start(Hand &Own, Claim &Places);
  bool takeQueued(Hand &Own);
  bool takeTurn(Group &Own);
  void giveWay(Hand &Own, Claim &Places);
  bool wantsAnother();

  const Groups Launch;
  std::atomic<uint64_t> ClaimSize; ///< Small groups go by the handful, until one has had to give way.
  std::atomic<bool> HasQueued{false};
  alignas(SharingDistance) std::atomic<uint64_t> Claimed{0};
  std::atomic<uint64_t> Finished{0};

  alignas(SharingDistance) SpinLock Lock;
  std::list<Group> Queue;
  uint64_t FinishedBefore = 0;
  uint64_t IdleTurns = 0; ///< Since a group finished, or more were asked for.
  uint64_t IdleSince = 0;
  uint64_t Wanted = 0; ///< Groups to start although others wait.
};

} // namespace weft::device
