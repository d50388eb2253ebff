#include "Machine.h"

#include "Timing.h"

#include <atomic>
#include <barrier>
#include <fstream>
#include <functional>
#include <memory>
#include <thread>

#include <sys/mman.h>
#include <unistd.h>
#include <xmmintrin.h>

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
  const size_t Count = ArrayBytes / Threads / sizeof(__m128) * 4 + Stagger;
  const auto MakeTask = [&] {
    return [Count, InPlace, Arrays = allocateOnes(3 * Count)] {
      float *A = Arrays.get(), *B = A + Count, *Sum = B + Count;
#pragma GCC unroll 4
      for (size_t I = 0; I < Count; I += 4)
        if (const __m128 Four = _mm_load_ps(A + I) + _mm_load_ps(B + I); InPlace)
          _mm_store_ps(A + I, Four);
        else
          _mm_stream_ps(Sum + I, Four);
      _mm_sfence();
    };
  };
  return 3.0 * Count * sizeof(float) * Threads / bestTime(Threads, Seconds, MakeTask);
}

/// Enough independent chains to fill two pipes of any latency up to 6, within 16 registers.
constexpr int Chains = 12, Steps = 1 << 20;

template <class Vector> [[gnu::always_inline]] inline void multiplyAndAdd() {
  volatile float Opaque = 0.5f;
  const Vector Factor = Vector{} + Opaque;
  Vector Sums[Chains];
  for (Vector &Sum : Sums)
    Sum = Vector{} + Opaque;
  for (int Step = 0; Step < Steps; ++Step)
#pragma GCC unroll 12
    for (Vector &Sum : Sums)
      Sum = Sum * Factor + Factor;
  for (const Vector &Sum : Sums) {
    [[maybe_unused]] volatile Vector Kept = Sum;
  }
}

using Float8 [[gnu::vector_size(32)]] = float;
using Float16 [[gnu::vector_size(64)]] = float;
void multiplyAndAdd4() { multiplyAndAdd<__v4sf>(); }
[[gnu::target("avx2,fma")]] void multiplyAndAdd8() { multiplyAndAdd<Float8>(); }
[[gnu::target("avx512f")]] void multiplyAndAdd16() { multiplyAndAdd<Float16>(); }

double measureArithmetic(unsigned Threads, double Seconds) {
  const int Lanes = __builtin_cpu_supports("avx512f")                                 ? 16
                    : __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? 8
                                                                                      : 4;
  const auto MakeTask = [&] { return Lanes == 16 ? multiplyAndAdd16 : Lanes == 8 ? multiplyAndAdd8 : multiplyAndAdd4; };
  return 2.0 * Lanes * Chains * Steps * Threads / bestTime(Threads, Seconds, MakeTask);
}

} // namespace

std::optional<double> timeNative(double Seconds, const std::function<void(native::Part)> &Work) {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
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
