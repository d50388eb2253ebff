#include "Trace.h"

#include "weft/api/Extensions.h"
#include "weft/device/Processor.h"
#include "weft/process/ForkSafe.h"
#include "weft/settings/Settings.h"

#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <map>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace weft {
namespace {

using Json = nlohmann::json;

constexpr std::string_view Ending = "\n]\n";
constexpr size_t BatchBytes = 256 << 10;
constexpr uint64_t BatchNanoseconds = 100'000'000;
/// Queues get tracks of their own, with numbers above those of threads.
constexpr uint64_t FirstQueueTrack = 1 << 23;

/// Adds to the array in the file, which stays valid JSON, and to which other processes may be adding too.
bool appendToArray(int File, std::string Entries) {
  std::string Tail(Ending.size(), '\0');
  off_t Place = flock(File, LOCK_EX) == 0 ? lseek(File, -static_cast<off_t>(Ending.size()), SEEK_END) : -1;
  if (Place <= 0 || read(File, Tail.data(), Tail.size()) < 0 || Tail != Ending) {
    Entries[0] = '[';
    Place = 0;
  }
  Entries += Ending;
  const auto Size = static_cast<ssize_t>(Entries.size());
  return pwrite(File, Entries.data(), Size, Place) == Size && ftruncate(File, Place + Size) == 0;
}

/// One of a queue's tracks. The slices of a track must nest, so work that overlaps takes another.
struct Lane {
  /// Spans arrive as they end.
  bool take(const TraceSpan &Span) {
    if (Span.Started < BusyUntil && (Span.Started != Opening || Span.Ended < BusyUntil))
      return false;
    if (Span.WholeStarted >= BusyUntil)
      Opening = Span.WholeStarted;
    BusyUntil = Span.Ended;
    return true;
  }

  uint64_t Track = 0;
  uint64_t BusyUntil = 0;
  uint64_t Opening = 0; ///< A time that no slice straddles, at which one may start that encloses all later ones.
};

struct Recorder {
  Recorder() { std::atexit(flushTrace); }

  void forgetParent() {
    Entries.clear();
    LanesOfStream.clear();
  }

  void add(Json Entry, uint64_t Track) {
    Entry["pid"] = getpid();
    Entry["tid"] = Track;
    Entries += ",\n" + Entry.dump(-1, ' ', false, Json::error_handler_t::replace);
  }

  uint64_t trackFor(const TraceSpan &Span) {
    std::vector<Lane> &Lanes = LanesOfStream[Span.Stream];
    for (Lane &Each : Lanes)
      if (Each.take(Span))
        return Each.Track;
    Lane &Added = Lanes.emplace_back(Lane{NextTrack++});
    Added.take(Span);
    const std::string Name =
        (Span.Stream == BuildStream ? "background builds" : "queue " + std::to_string(Span.Stream)) +
        (Lanes.size() > 1 ? " (" + std::to_string(Lanes.size()) + ")" : "");
    add({{"ph", "M"}, {"name", "thread_name"}, {"args", {{"name", Name}}}}, Added.Track);
    return Added.Track;
  }

  void flush() {
    if (Entries.empty())
      return;
    const int File = open(Path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (!appendToArray(File, std::exchange(Entries, {})) && !std::exchange(HasComplained, true))
      std::fprintf(stderr, "weft: cannot write the trace %s\n", Path.c_str());
    if (File >= 0)
      close(File);
  }

  std::string Path = settings().TraceFile;
  std::string Entries; ///< Each comes after a comma.
  std::map<uint64_t, std::vector<Lane>> LanesOfStream;
  uint64_t NextTrack = FirstQueueTrack;
  uint64_t FlushedAt = 0;
  bool HasComplained = false;
};

} // namespace

bool tracing() { return !settings().TraceFile.empty(); }

void trace(const TraceSpan &Span) noexcept try {
  if (!tracing())
    return;
  const device::DefaultFloatMode Mode;
  const ForkSafe<Recorder> Trace;
  const uint64_t Track = Span.Stream != 0 ? Trace->trackFor(Span) : syscall(SYS_gettid);
  Json Entry{{"ph", "X"},
             {"cat", Span.Category},
             {"name", Span.Name},
             {"ts", Span.Started / 1e3},
             {"dur", (Span.Ended - Span.Started) / 1e3}};
  if (!Span.Detail.empty())
    Entry["args"]["detail"] = Span.Detail;
  Trace->add(std::move(Entry), Track);
  // A process that is killed loses only its last moments.
  if (Trace->Entries.size() > BatchBytes || Span.Ended > Trace->FlushedAt + BatchNanoseconds) {
    Trace->flush();
    Trace->FlushedAt = Span.Ended;
  }
} catch (const std::exception &) { // NOLINT(bugprone-empty-catch): a lost entry must not fail the work.
}

void flushTrace() noexcept try {
  if (tracing())
    ForkSafe<Recorder>()->flush();
} catch (const std::exception &) { // NOLINT(bugprone-empty-catch): as above.
}

std::string_view commandName(uint32_t Type) {
  switch (Type) {
  case CL_COMMAND_NDRANGE_KERNEL:
  case CL_COMMAND_TASK: return "launch";
  case CL_COMMAND_COMMAND_BUFFER_KHR: return "command buffer";
  case CL_COMMAND_NATIVE_KERNEL: return "native kernel";
  case CL_COMMAND_READ_BUFFER:
  case CL_COMMAND_READ_BUFFER_RECT: return "read buffer";
  case CL_COMMAND_WRITE_BUFFER:
  case CL_COMMAND_WRITE_BUFFER_RECT: return "write buffer";
  case CL_COMMAND_READ_IMAGE: return "read image";
  case CL_COMMAND_WRITE_IMAGE: return "write image";
  case CL_COMMAND_FILL_BUFFER:
  case CL_COMMAND_FILL_IMAGE:
  case CL_COMMAND_SVM_MEMFILL:
  case CL_COMMAND_MEMFILL_INTEL: return "fill";
  case CL_COMMAND_MAP_BUFFER:
  case CL_COMMAND_MAP_IMAGE:
  case CL_COMMAND_SVM_MAP: return "map";
  case CL_COMMAND_UNMAP_MEM_OBJECT:
  case CL_COMMAND_SVM_UNMAP: return "unmap";
  case CL_COMMAND_MIGRATE_MEM_OBJECTS:
  case CL_COMMAND_SVM_MIGRATE_MEM:
  case CL_COMMAND_MIGRATEMEM_INTEL: return "migrate";
  case CL_COMMAND_MEMADVISE_INTEL: return "advise";
  case CL_COMMAND_SVM_FREE: return "free";
  case CL_COMMAND_MARKER: return "marker";
  case CL_COMMAND_BARRIER: return "barrier";
  default: return "copy";
  }
}

} // namespace weft
