#include "Machine.h"

#include "Peak.h"
#include "Timing.h"

#include <atomic>
#include <barrier>
#include <fstream>
#include <functional>
#include <memory>
#include <thread>

#include <sys/mman.h>
#include <unistd.h>

namespace weft::bench {
namespace {

std::string processorName() {
  std::ifstream Info("/proc/cpuinfo");
  for (std::string Line; std::getline(Info, Line);)
    if (Line.starts_with("model name"))
      return Line.substr(Line.find(':') + 2);
  return "unknown";
}

/// The shortest time in which all threads do a task. Each thread makes its own, so that its memory is near it.
double bestTime(unsigned Threads, double Seconds, const std::function<std::function<void()>()> &MakeTask) {
  std::vector<double> Ends;
  std::atomic<bool> Done = false;
  const Stopwatch Clock;
  std::barrier Lap(Threads, [&]() noexcept {
    Ends.push_back(Clock.seconds());
    Done = Ends.back() - Ends.front() > Seconds;
  });
  {
    std::vector<std::jthread> Pool(Threads);
    for (std::jthread &Thread : Pool)
      Thread = std::jthread([&] {
        const auto Task = MakeTask();
        for (Lap.arrive_and_wait(); !Done; Lap.arrive_and_wait())
          Task();
      });
  }
  double Best = Ends.back();
  for (size_t I = 1; I < Ends.size(); ++I)
    Best = std::min(Best, Ends[I] - Ends[I - 1]);
  return Best;
}

/// In huge pages, as a good driver's buffers are.
std::shared_ptr<float[]> allocateOnes(size_t Count) {
  constexpr size_t HugePage = 2 << 20;
  const size_t Bytes = (Count * sizeof(float) + HugePage - 1) / HugePage * HugePage;
  const std::shared_ptr<float[]> Array(static_cast<float *>(std::aligned_alloc(HugePage, Bytes)), std::free);
  madvise(Array.get(), Bytes, MADV_HUGEPAGE);
  std::fill_n(Array.get(), Count, 1.0f);
  return Array;
}

/// Two arrays in and one out, past the caches. The sum goes to a third array by streaming stores, or back to the first.
double measureBandwidth(unsigned Threads, double Seconds, bool InPlace) {
  const size_t ArrayBytes = std::max<long>(64 << 20, sysconf(_SC_LEVEL3_CACHE_SIZE));
  // Arrays that lie a power of two apart would compete for the same sets of the cache.
  constexpr size_t Stagger = 17 * 64;
  const size_t Count = ArrayBytes / Threads / sizeof(Float4) * 4 + Stagger;
  const auto MakeTask = [&] {
    return [Count, InPlace, Arrays = allocateOnes(3 * Count)] {
      float *A = Arrays.get(), *B = A + Count, *Sum = B + Count;
      addArrays(A, B, InPlace ? A : Sum, Count);
    };
  };
  return 3.0 * Count * sizeof(float) * Threads / bestTime(Threads, Seconds, MakeTask);
}

double measureArithmetic(unsigned Threads, double Seconds) {
  const Arithmetic Widest = widestArithmetic();
  return 2.0 * Widest.Lanes * Chains * Steps * Threads / bestTime(Threads, Seconds, [&] { return Widest.Run; });
}

} // namespace

std::optional<double> timeNative(double Seconds, const std::function<void(native::Part)> &Work) {
  if (!canRunBaselines())
    return std::nullopt;
  const int Threads = static_cast<int>(std::thread::hardware_concurrency());
  std::atomic<int> Started = 0;
  return bestTime(Threads, Seconds, [&] { return [&, Own = native::Part{Started++, Threads}] { Work(Own); }; });
}

Machine measureMachine(double Seconds) {
  const unsigned Threads = std::thread::hardware_concurrency();
  const double Bandwidth =
      std::max(measureBandwidth(Threads, Seconds / 2, false), measureBandwidth(Threads, Seconds / 2, true));
  return {processorName(), Threads, Bandwidth, measureArithmetic(Threads, Seconds)};
}

} // namespace weft::bench
