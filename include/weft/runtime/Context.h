#pragma once

#include "weft/runtime/DestructorCallbacks.h"
#include "weft/runtime/Device.h"
#include "weft/runtime/SharedMemory.h"

#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace weft {

class Command;
class DeviceQueue;
class Queue;

class Context final : public Object {
public:
  static constexpr ObjectKind Kind = ObjectKind::Context;
  using ErrorCallback = void(CL_CALLBACK *)(const char *, const void *, size_t, void *);

  Context(std::vector<Ref<Device>> Members, std::vector<cl_context_properties> Given, ErrorCallback Callback,
          void *UserData);
  ~Context() override;

  Context *owner() override { return this; }
  const std::vector<Ref<Device>> &devices() const { return Devices; }
  bool has(const Device &Candidate) const;
  const std::vector<cl_context_properties> &properties() const { return Properties; }
  SharedMemory &sharedMemory() { return Shared; }
  DestructorCallbacks &destructorCallbacks() { return OnDestruction; }

  /// DeviceQueue keeps these. They hold no references, as a queue keeps its context alive.
  struct DefaultDeviceQueues {
    std::mutex Lock;
    std::map<const Device *, DeviceQueue *> ByDevice;
  };
  DefaultDeviceQueues &defaultDeviceQueues() { return Defaults; }

  void addQueue(Queue &Created);
  void removeQueue(Queue &Dying);
  /// Once these have ended, so has everything that is now in any of its queues.
  std::vector<Ref<Command>> outstandingCommands();

  /// Tells the context's callback, if there is a context, and standard error, if WEFT_LOG asks for that.
  static void report(Context *Concerned, const std::string &Message);

private:
  std::vector<Ref<Device>> Devices;
  std::vector<cl_context_properties> Properties;
  ErrorCallback OnError;
  void *ErrorData;
  SharedMemory Shared;
  DestructorCallbacks OnDestruction;
  std::mutex QueuesLock;
  std::set<Queue *> Queues;
  DefaultDeviceQueues Defaults;
};

/// An object that belongs to a context and keeps it alive.
class ContextObject : public Object {
public:
  Context &context() const { return *Home; }
  Context *owner() override { return Home.get(); }

protected:
  ContextObject(ObjectKind Kind, Context &Owner) : Object(Kind), Home(Owner) {}

private:
  Ref<Context> Home;
};

} // namespace weft
