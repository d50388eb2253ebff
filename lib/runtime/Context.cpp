#include "weft/runtime/Context.h"

#include "weft/runtime/Queue.h"
#include "weft/settings/Settings.h"

#include <cstdio>
#include <utility>

namespace weft {

Context::Context(std::vector<Ref<Device>> Members, std::vector<cl_context_properties> Given, ErrorCallback Callback,
                 void *UserData)
    : Object(Kind), Devices(std::move(Members)), Properties(std::move(Given)), OnError(Callback), ErrorData(UserData) {}

Context::~Context() { OnDestruction.run(); }

bool Context::has(const Device &Candidate) const {
  return std::ranges::any_of(Devices, [&](const Ref<Device> &Member) { return Member.get() == &Candidate; });
}

void Context::addQueue(Queue &Created) {
  const std::lock_guard Guard(QueuesLock);
  Queues.insert(&Created);
}

void Context::removeQueue(Queue &Dying) {
  const std::lock_guard Guard(QueuesLock);
  Queues.erase(&Dying);
}

std::vector<Ref<Command>> Context::outstandingCommands() {
  std::vector<Ref<Command>> Commands;
  const std::lock_guard Guard(QueuesLock);
  for (Queue *Each : Queues)
    Each->collectOutstanding(Commands);
  return Commands;
}

void Context::report(Context *Concerned, const std::string &Message) {
  if (settings().Log)
    std::fprintf(stderr, "weft: %s\n", Message.c_str());
  // A callback whose own call fails would be called back for ever.
  thread_local bool IsReporting = false;
  if (!Concerned || !Concerned->OnError || std::exchange(IsReporting, true))
    return;
  Concerned->OnError(Message.c_str(), nullptr, 0, Concerned->ErrorData);
  IsReporting = false;
}

} // namespace weft
