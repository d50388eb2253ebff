#pragma once

#include "Histories.h"

#include <functional>
#include <memory>
#include <utility>

namespace weft::recorder {

/// Shares one reference to an event.
using Event = std::shared_ptr<_cl_event>;

Event adopt(const Driver &Vendor, cl_event Handle);

/// Some drivers tell a callback that an event is complete when it has failed, so they are asked.
cl_int statusOf(const Driver &Vendor, cl_event Handle);

/// Enqueues one command with the given wait list.
using Command = std::function<cl_int(cl_uint, const cl_event *, cl_event *)>;

/// One launch on its way into the capture: a chain of commands that read its memory, run it, and read the memory again.
class Recording {
public:
  enum class Pace : uint8_t {
    Wait,  ///< For each read. Memory then passes through the host a few pieces at a time.
    Defer, ///< Never block. What is read is held until finish().
  };

  Recording(cl_command_queue Queue, capture::Launch Described, std::vector<Source> Sources);

  const Driver &vendor() const { return Vendor; }
  cl_command_queue queue() const { return Queue; }
  bool hostTakesPart() const;

  /// Enqueues the chain behind the wait list. The kernel is enqueued whatever else fails, and its status is returned.
  cl_int enqueue(Pace How, const Command &Launch, cl_uint Count, const cl_event *Waits);

  /// Null if the driver refused the launch.
  const Event &kernelEvent() const { return Kernel; }

  /// Of the chain; null if nothing could be enqueued.
  Event lastEvent() const { return Chain.empty() ? nullptr : Chain.back(); }

  /// Writes the launch, once the chain has ended.
  void finish();

private:
  struct Staged {
    std::unique_ptr<char[]> Bytes;
    size_t Size;
    capture::Contents *Into;
  };

  cl_int chain(const Command &Next);
  void snapshot(Pace How, capture::Contents capture::Region::*Moment);
  cl_int enqueueRead(const capture::Region &Memory, const Source &From, size_t Offset, size_t Size, char *Into);
  cl_int enqueueReadThroughCopy(const capture::Region &Memory, const Source &From, size_t Offset, size_t Size,
                                char *Into);
  void storeStaged();
  bool check(cl_int Status, const char *What);

  const Driver &Vendor;
  cl_command_queue Queue;
  capture::Launch Run;
  std::vector<Source> Sources;
  std::vector<Knowledge> Known; ///< For each source.
  std::vector<Staged> Pending;
  Event Kernel;
  std::vector<Event> Chain;
  std::vector<cl_event> WaitList; ///< For every command, as some drivers pass a failure on by one step only.
};

} // namespace weft::recorder
