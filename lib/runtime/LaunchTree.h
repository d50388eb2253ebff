#pragma once

#include "weft/abi/Services.h"
#include "weft/runtime/Error.h"
#include "weft/runtime/LaunchCommand.h"

#include <condition_variable>
#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace weft {

/// Device-side enqueue: the launches, markers and events that descend from one launch of the host's.
///
/// They run in waves. A wave is all that is ready when the one before has ended, so a child starts only after its
/// parent's last work-item, which satisfies each of the enqueue flags. While a launch waits, further threads run what
/// the flags allow sooner.
class LaunchTree {
public:
  LaunchTree(const Command &Whole, const Kernel &Parent, uint64_t DefaultQueue);

  void runRoot(LaunchCommand &Work);
  /// Throws ApiError if any launch has failed, the root's included.
  void runDescendants(const device::Team &Workers);

  /// Takes the services from abi::GetDefaultQueue on. State is the launch's abi::Launch::ServiceState.
  static uint64_t serve(void *State, abi::Service What, uint64_t Handle, uint64_t Value, uint32_t Index,
                        void *Data) noexcept;

private:
  struct Node;
  using NodeRef = std::shared_ptr<Node>;
  struct EventHandle {
    NodeRef Subject;
    uint32_t References = 1;
  };

  uint64_t answer(Node &Caller, abi::Service What, uint64_t Handle, uint64_t Value, uint32_t Index, void *Data);
  uint64_t answerOnEvent(abi::Service What, uint64_t Handle, uint64_t Value, void *Data);
  uint64_t answerOnBlock(abi::Service What, uint32_t Block, const abi::ChildRange *Given);
  void enqueue(Node &Caller, uint64_t DeviceQueue, bool NeedsParentEnded, const abi::ChildRequest &Request);
  void describeLaunch(Node &Child, const abi::ChildRequest &Request);
  uint64_t publish(const NodeRef &Subject);
  int32_t refusal(const ApiError &Error);
  Ref<LaunchCommand> prepare(const Node &Child);
  void loadCode();
  void hasten();
  void awaitHasteners();
  void run(const NodeRef &Child) noexcept;
  template <class Step> void attempt(Step Run) noexcept;
  void cancelStalled();
  void end(NodeRef Subject, cl_int Outcome);

  const Command &Whole;
  const Kernel &Parent;
  const abi::ProgramDescription &Described;
  uint64_t DefaultQueue;
  NodeRef Root;

  std::mutex BlocksLock;
  std::vector<Ref<Kernel>> Blocks; ///< Each is made when it is first launched.

  std::mutex Lock;
  std::vector<NodeRef> Wave;
  std::vector<NodeRef> Ready; ///< For the next wave.
  unsigned Hasteners = 0;
  std::condition_variable HastenerEnded;
  std::unordered_map<uint64_t, uint64_t> QueuedBytes; ///< For each device queue.
  std::unordered_map<uint64_t, EventHandle> Events;
  std::unordered_set<NodeRef> UnsetEvents;
  std::unordered_set<NodeRef> Waiting;
  uint64_t LastEvent = 0;
  std::optional<ApiError> Failure; ///< The first. No launch starts after it, but all still end, and so are freed.
  std::atomic_flag HasRefused;
};

} // namespace weft
