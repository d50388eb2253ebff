// Checks of the host's calls. They know memory only by its addresses. Nothing here may be called unless IsWatching.
#pragma once

#include "weft/device/Transfer.h"

#include <atomic>
#include <memory>
#include <string>
#include <vector>

namespace weft::check::host {

/// Set by startWatching, before any object exists.
inline bool IsWatching = false;
/// Does nothing unless the settings ask for one of abi::HostChecks.
void startWatching();

struct CallStack;
using Stack = std::shared_ptr<const CallStack>;
/// Of the application's call that this thread is in. Python's code may run meanwhile, so no lock may be held.
Stack captureStack();

struct Box {
  device::Strided Place;
  device::Extent Size;
};

// Objects.

/// Counts the commands that have been enqueued.
inline std::atomic<uint32_t> Clock{0};

/// Objects of one Kind from one call pile up together. LastUse holds a Clock, and lasts until noteRelease.
void noteCreation(const void *Object, std::string Kind, bool IsEvent, const std::atomic<uint32_t> &LastUse);
void noteRelease(const void *Object);
/// For a context that goes, and takes its allocations with it.
void reportPilesOfAllocations();

/// For the launch that this thread is enqueueing. Cause is the earlier call, which the note is about.
void reportArgument(const std::string &Kernel, const std::string &Message, const std::string &Note, Stack Cause);

// Memory.

struct NewStorage {
  enum class Reach : uint8_t {
    Device, ///< The host gets at it only through commands.
    Mapped, ///< It has the same address for the host, which must map it.
    Shared, ///< The host may use it at any time.
    Atomic, ///< And so may commands, among each other.
  };

  const char *Noun;
  std::byte *Start;
  size_t Size;
  Reach Kind = Reach::Device;
  bool IsUnwritten = false;
  std::byte *Lent = nullptr; ///< The host's memory, of which this is the device's copy.
};

/// Memory for any Reach but Device, in which the host's accesses can be seen, or null. It lasts a while past
/// removeStorage.
std::byte *allocateWatched(size_t Bytes, size_t Alignment);
void addStorage(const NewStorage &Added);
/// From now on it may be written in ways that no check follows.
void takeAsWritten(const void *Address);
/// The application frees memory that it holds by address, which no command may then need.
void noteFree(const void *Start, bool IsEnqueued);
void removeStorage(const void *Start);
/// Where the memory at this address has been freed of late, or null.
Stack whereFreed(const void *Address);

// Commands.

/// One command of a queue.
struct Step;
struct QueueOrder;

std::shared_ptr<QueueOrder> newQueueOrder(bool IsInOrder);

struct Enqueued {
  std::string_view Command;
  bool FollowsAllOlder = false;
  bool IsBarrier = false;
  bool WaitsForUser = false; ///< For a user event that has not been set.
  std::vector<const Step *> Waits;
};

std::shared_ptr<Step> enqueue(QueueOrder &Order, const Enqueued &Call);

// These follow enqueue, before the command can run.

void declareLaunch(Step &Own, const std::string &Kernel);
/// For memory that the application holds by address.
void declareUse(Step &Own, const void *Address);
/// It may use any of the host's memory.
void declareReach(Step &Own);

struct Transfer {
  enum class Purpose : uint8_t { Copy, MapForReading, MapForWriting, Unmap };

  device::Strided To;
  device::Strided From; ///< The same as To for a mapping in place.
  device::Extent Size;
  Purpose For = Purpose::Copy;
};

void declareTransfer(Step &Own, const Transfer &Planned, bool IsBlocking);
void declareFill(Step &Own, Box Target);
/// View is where the host gets the box.
void declareMap(Step &Own, Box Device, device::Strided View, bool ForWriting);
/// Follows declareTransfer, if there is one.
void declareUnmap(Step &Own, const void *Device, const void *View);

// These run with the command.

/// Copies, perhaps from a snapshot of the host's memory or to a place from which it is delivered later.
void transfer(Step &Own, const device::Team &Workers, const Transfer &Planned);
void noteFill(Step &Own, Box Target);
/// Before a function of the host's, which knows that what the command followed has ended.
void noteHostWork(Step &Own);
/// The command has ended, or will never run.
void finish(Step &Own) noexcept;

/// The host has learnt that the command has ended, and so have all that it followed.
void observe(const Step &Ended) noexcept;
/// The host has learnt, in some way that says no more, that it may have its memory back.
void returnHostMemory() noexcept;

/// Returns once all commands have ended that wait for no user event, so that their findings have been logged. The host
/// learns nothing by this. A test runner calls it after each test, whether or not IsWatching.
void settle() noexcept;

} // namespace weft::check::host
