#pragma once

#include "weft/device/Groups.h"
#include "weft/runtime/Kernel.h"
#include "weft/runtime/Queue.h"

#include <CL/cl_ext.h>

namespace weft {

class CommandBuffer;

/// A recorded launch that the application may change. It lives as long as its command buffer.
struct MutableLaunch final : Object {
  static constexpr ObjectKind Kind = ObjectKind::MutableLaunch;

  /// What the launch is now.
  struct State {
    Ref<Kernel> Arguments; ///< A clone of the kernel.
    device::NdRange Range; ///< Its local size is the one that was given, or else zeros.
  };

  MutableLaunch(CommandBuffer &Holder, Kernel &Launched) : Object(Kind), Buffer(Holder), Original(Launched) {}
  Context *owner() override { return &Original->context(); }

  CommandBuffer &Buffer;
  Ref<Kernel> Original;
  std::vector<cl_properties> Properties;
  cl_bitfield UpdatableFields = 0;
  size_t Step = 0;
  State Current;
};

/// Commands that have been checked and prepared once. A replay is one command, which does them in the order of their
/// recording. That order satisfies every sync point, as a command can wait only for earlier ones.
class CommandBuffer final : public ContextObject {
public:
  static constexpr ObjectKind Kind = ObjectKind::CommandBuffer;

  struct Options {
    std::vector<cl_properties> Properties; ///< As they were given.
    bool IsMutable = false;
    bool GroupsNeverGrow = false; ///< The application has promised that.
  };
  enum class Stage : uint8_t { Recording, Finalized, Executable };

  CommandBuffer(Queue &Target, Options Given);

  Queue &queue() const { return *Home; }
  const Options &options() const { return Chosen; }
  Stage stage() const;
  size_t size() const;

  /// Adds a command that will never be submitted, or null for a launch that still lacks arguments. Returns its sync
  /// point; those count from 1.
  uint32_t record(Ref<Command> Work, Ref<MutableLaunch> Handle = {});
  /// False if it has been finalized before.
  bool finalize();

  struct Update {
    MutableLaunch *Launch;
    MutableLaunch::State Wanted;
    Ref<Command> Work;
  };
  /// Makes all the changes or none. Replays that exist already are not affected.
  void update(std::span<Update> Updates);

  /// Requires: the stage is Executable.
  Ref<Command> createReplay(Queue &Target);

private:
  class Replay;
  using StepList = std::vector<Ref<Command>>;

  Ref<Queue> Home;
  Options Chosen;

  mutable std::mutex Lock;
  std::shared_ptr<StepList> Steps = std::make_shared<StepList>();
  std::vector<Ref<MutableLaunch>> Handles;
  size_t MissingSteps = 0;
  bool IsFinal = false;

  std::mutex Replaying; ///< Replays share their steps, which only one thread may run at a time.
  std::atomic<uint64_t> LastNanoseconds{device::UnknownDuration};
};

} // namespace weft
