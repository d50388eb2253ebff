#pragma once

#include "weft/runtime/BlockPool.h"
#include "weft/runtime/Command.h"

#include <new>
#include <span>
#include <vector>

namespace weft {

class Queue final : public ContextObject {
public:
  static constexpr ObjectKind Kind = ObjectKind::Queue;

  struct Hints {
    device::Priority Rank = device::Priority::Normal;
    bool Throttled = false; ///< It uses half of the device's workers.
  };

  Queue(Context &Owner, Device &Target, cl_command_queue_properties Bits, Hints Wished,
        std::vector<cl_queue_properties> Given);
  ~Queue() override;

  Device &device() const { return *Executor; }
  const device::Team &team() const { return Workers; }
  cl_command_queue_properties properties() const { return Properties; }
  const std::vector<cl_queue_properties> &propertyList() const { return PropertyList; }
  bool isInOrder() const { return (Properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }
  bool profiles() const { return (Properties & CL_QUEUE_PROFILING_ENABLE) != 0; }

  /// Makes a command in this queue's recycled memory, with ExtraBytes right after it for its own use.
  template <class T, class... Arguments> Ref<T> create(size_t ExtraBytes, Arguments &&...Values) {
    const size_t Bytes = sizeof(T) + ExtraBytes;
    void *Block = Blocks.take(Bytes);
    try {
      T *Made = new (Block) T(std::forward<Arguments>(Values)...);
      adopt(*Made, Bytes);
      return Ref<T>::adopt(Made);
    } catch (...) {
      Blocks.giveBack(Block, Bytes);
      throw;
    }
  }

  /// Orders the command after Waits, and after others as the queue's kind and a marker's or barrier's type demand. If
  /// Blocking, returns once it has ended.
  void submit(Command &Work, cl_command_type Type, std::span<Event *const> Waits, bool Blocking);

  /// The unfinished commands that the end of all others follows. Safe on a queue that is being destroyed.
  void collectOutstanding(std::vector<Ref<Command>> &Into);
  void finish();

  /// A command that has failedUnasked() cancels all others of its queue, as they would work on stale data. This ends
  /// that for those enqueued from now on, and says whether it had begun. Only a call that tells of the failure may.
  bool acknowledgeFailure();

private:
  friend class Command;

  void adopt(Command &Made, size_t Bytes);
  void watch(Command &Work, std::span<Event *const> Waits, bool Blocking);
  void append(Command &Work, bool IsBarrier, Dependency &BarrierEdge);
  void retire(Command &Ended, ReadyCommands &Ready);
  Ref<Command> newest();
  void noteFailure();
  bool cancels(const Command &Work) const { return Work.Sequence <= LastCancelled.load(std::memory_order_relaxed); }

  static constexpr uint64_t UntilAcknowledged = UINT64_MAX;

  Ref<Device> Executor;
  std::optional<device::Team> FewerWorkers;
  const device::Team &Workers;
  cl_command_queue_properties Properties;
  std::vector<cl_queue_properties> PropertyList;
  uint64_t Stream;
  device::Priority Rank;
  bool Traced;
  bool Timed;
  std::atomic<uint64_t> LastCancelled{0}; ///< A Command::Sequence.
  BlockPool Blocks;
  std::shared_ptr<check::host::QueueOrder> Order; ///< Null unless the host is watched.

  alignas(device::SharingDistance) device::SpinLock Lock;
  Command *Oldest = nullptr; ///< The list of commands that have not ended holds a reference to each.
  Command *Newest = nullptr;
  Command *Barrier = nullptr;
  uint64_t Submitted = 0;
};

} // namespace weft
