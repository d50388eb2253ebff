#pragma once

#include "Races.h"
#include "Session.h"

#include <csetjmp>

namespace weft::check {

/// Runs some groups of a launch, one after another, and serves what their code calls. See abi::Service.
class Watcher {
public:
  Watcher(Session &Run, const abi::Launch &Plain);
  Watcher(const Watcher &) = delete;
  Watcher &operator=(const Watcher &) = delete;
  /// Hands its incidents to the session.
  ~Watcher();

  void startGroup(uint64_t Number);
  /// Runs the group until it has finished or waits. Returns false if its faults made it give up.
  bool enter(void *LocalArguments, void *Scratch);

private:
  template <void (Watcher::*Method)(const Lanes &)>
  static void serve(void *Self, const abi::LaneCall &Call, uint64_t Active, const abi::LaneOperands &Operands) {
    (static_cast<Watcher *>(Self)->*Method)({Call, Active, Operands});
  }

  void fault(const Lanes &Call);
  void track(const Lanes &Call);
  void release(const Lanes &Call) { Races.release(Call); }
  void acquire(const Lanes &) { Races.acquire(); }
  void arrive(const Lanes &Call);
  void leave(const Lanes &Call);
  void meet(const Lanes &Call);
  void agree(const Lanes &Call);
  void scope(const Lanes &Call);
  void count(const Lanes &Call);

  void trace(const Lanes &Call, unsigned Lane, uint64_t Bytes);
  void noteBrokenRules(const Lanes &Call);
  void note(const Incident &New);
  void noteBadAccess(const Lanes &Call, unsigned Lane);
  uint32_t originOf(uint32_t Use, uint32_t Taint) const;
  void passBarrierIfDue();
  /// Jumps out of the kernel's code, and so past frames that must have nothing to destroy.
  [[noreturn]] void abandonGroup() { std::longjmp(Exit, 1); }

  Session &Run;
  abi::CheckedLaunch Record;
  Incidents Found;
  Footprints Touched;
  Counts Covered;
  RaceDetector Races;
  std::jmp_buf Exit{};

  uint64_t Group = 0;
  uint64_t Faults = 0;
  Incident Waiting; ///< The barrier at which work-items wait, and the first of them.
  uint64_t Arrived = 0;
  uint64_t Left = 0;
  Incident Proposer; ///< The first work-item at an asynchronous copy. Its Offset is the digest of its arguments.
  uint64_t Agreeing = 0;
  bool HasWideAtomic = false; ///< So the group may have been handed the memory of narrow ones.
};

} // namespace weft::check
