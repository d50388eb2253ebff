#include "weft/runtime/CommandBuffer.h"

namespace weft {

class CommandBuffer::Replay final : public Command {
public:
  Replay(CommandBuffer &Recorded, std::shared_ptr<const StepList> Work)
      : Command(costOf(Recorded.LastNanoseconds.load(std::memory_order_relaxed))), Buffer(Recorded),
        Steps(std::move(Work)) {}

private:
  void declare(check::host::Step &Own, bool) override { check::host::declareReach(Own); }

  void execute() override {
    const std::lock_guard Guard(Buffer->Replaying);
    const uint64_t Start = device::now();
    for (const Ref<Command> &Step : *Steps)
      Step->executeAsPartOf(*this);
    Buffer->LastNanoseconds.store(device::now() - Start, std::memory_order_relaxed);
  }

  void releaseResources() override {
    {
      // So that update() sees all that this replay did before it takes the list to be its own.
      const std::lock_guard Guard(Buffer->Lock);
      if (Steps == Buffer->Steps)
        Steps = nullptr;
    }
    Steps = nullptr;
    Buffer = {};
  }

  Ref<CommandBuffer> Buffer;
  std::shared_ptr<const StepList> Steps;
};

CommandBuffer::CommandBuffer(Queue &Target, Options Given)
    : ContextObject(Kind, Target.context()), Home(Target), Chosen(std::move(Given)) {}

CommandBuffer::Stage CommandBuffer::stage() const {
  const std::lock_guard Guard(Lock);
  if (!IsFinal)
    return Stage::Recording;
  return MissingSteps == 0 ? Stage::Executable : Stage::Finalized;
}

size_t CommandBuffer::size() const {
  const std::lock_guard Guard(Lock);
  return Steps->size();
}

uint32_t CommandBuffer::record(Ref<Command> Work, Ref<MutableLaunch> Handle) {
  const std::lock_guard Guard(Lock);
  if (Handle) {
    Handle->Step = Steps->size();
    Handles.push_back(std::move(Handle));
  }
  MissingSteps += Steps->emplace_back(std::move(Work)) ? 0 : 1;
  return Steps->size();
}

bool CommandBuffer::finalize() {
  const std::lock_guard Guard(Lock);
  return !std::exchange(IsFinal, true);
}

void CommandBuffer::update(std::span<Update> Updates) {
  const std::lock_guard Guard(Lock);
  if (Steps.use_count() > 1)
    Steps = std::make_shared<StepList>(*Steps);
  // What is replaced goes back to the caller, as dropping it may run the application's callbacks.
  for (auto &[Launch, Wanted, Work] : Updates) {
    Ref<Command> &Step = (*Steps)[Launch->Step];
    MissingSteps -= !Step && Work ? 1 : 0;
    std::swap(Step, Work);
    std::swap(Launch->Current, Wanted);
  }
}

Ref<Command> CommandBuffer::createReplay(Queue &Target) {
  const std::lock_guard Guard(Lock);
  return Target.create<Replay>(0, *this, Steps);
}

} // namespace weft
