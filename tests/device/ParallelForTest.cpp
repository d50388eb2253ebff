#include "weft/device/ParallelFor.h"
#include "weft/device/Machine.h"

#include <gtest/gtest.h>

#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <thread>

namespace weft::device {
namespace {

bool coversOnce(const Team &Workers, uint64_t Count, uint64_t Expected) {
  std::mutex Lock;
  std::multimap<uint64_t, uint64_t> Ranges;
  parallelFor(Workers, Count, Expected, [&](uint64_t First, uint64_t End) {
    std::this_thread::yield();
    const std::lock_guard Guard(Lock);
    Ranges.emplace(First, End);
  });
  uint64_t Next = 0;
  for (const auto &[First, End] : Ranges)
    if (First != std::exchange(Next, End))
      return false;
  return Next == Count;
}

TEST(ParallelForTest, CoversEveryRangeOnceWhateverItExpects) {
  for (const uint64_t Count : {uint64_t{1}, uint64_t{2}, uint64_t{37}, uint64_t{1} << 32, UINT64_MAX})
    for (const uint64_t Expected : {uint64_t{0}, BriefNanoseconds, 5 * BriefNanoseconds, UnknownDuration})
      EXPECT_TRUE(coversOnce(allWorkers(), Count, Expected)) << Count << ' ' << Expected;
}

TEST(ParallelForTest, LoopsOfSeveralThreadsAndTeamsRunAtOnce) {
  constexpr uint32_t Threads = 4;
  std::vector<std::jthread> Callers;
  Callers.reserve(Threads);
  for (uint32_t First = 0; First < Threads; ++First)
    Callers.emplace_back([Skipped = First % allWorkers().size()] {
      const Team Some(std::vector(allWorkers().members().begin() + Skipped, allWorkers().members().end()));
      for (uint64_t Count = 1; Count < 40; ++Count)
        EXPECT_TRUE(coversOnce(Some, Count, Count % 2 != 0 ? UnknownDuration : Count * 1000));
    });
}

// The leader's first call is slow, and all other calls wait for a thread that the expected time did not call for.
TEST(ParallelForTest, AnOverdueLoopGetsMoreWorkers) {
  const size_t Wanted = std::min<size_t>(allWorkers().size(), 3);
  const std::thread::id Leader = std::this_thread::get_id();
  std::mutex Lock;
  std::condition_variable Joined;
  std::set<std::thread::id> Seen;
  parallelFor(allWorkers(), 1000, BriefNanoseconds, [&](uint64_t, uint64_t) {
    std::this_thread::sleep_for(std::chrono::nanoseconds(2 * BriefNanoseconds));
    std::unique_lock Guard(Lock);
    const bool IsFirstCall = Seen.insert(std::this_thread::get_id()).second;
    Joined.notify_all();
    if (!IsFirstCall || std::this_thread::get_id() != Leader)
      Joined.wait(Guard, [&] { return Seen.size() >= Wanted; });
  });
  EXPECT_GE(Seen.size(), Wanted);
}

// Each iteration waits for all others, so this ends only if every worker comes.
TEST(ParallelForTest, TheWholeTeamTakesPart) {
  const uint32_t Count = allWorkers().size();
  std::atomic<uint32_t> Arrived{0};
  parallelFor(allWorkers(), Count, UnknownDuration, [&](uint64_t, uint64_t) {
    ++Arrived;
    Arrived.notify_all();
    for (uint32_t Seen = 0; (Seen = Arrived) != Count;)
      Arrived.wait(Seen);
  });
  EXPECT_EQ(Arrived, Count);
}

} // namespace
} // namespace weft::device
