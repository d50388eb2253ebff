#include "weft/device/Allocation.h"

#include <gtest/gtest.h>

#include <cstring>
#include <fstream>
#include <unistd.h>
#include <vector>

namespace weft::device {
namespace {

size_t residentBytes() {
  size_t Mapped = 0, Resident = 0;
  std::ifstream("/proc/self/statm") >> Mapped >> Resident;
  return Resident * sysconf(_SC_PAGESIZE);
}

TEST(AllocationTest, BlocksTakeLittleMoreThanTheirSize) {
#if __has_feature(thread_sanitizer)
  GTEST_SKIP() << "the sanitizer's shadow counts as resident";
#endif
  constexpr size_t Count = 16;
  for (const size_t KiB : {1024, 1536, 2048, 3072, 5120}) {
    const size_t Before = residentBytes(), Bytes = KiB << 10;
    std::vector<Allocation> Blocks(Count);
    for (Allocation &Block : Blocks) {
      Block = Allocation(Bytes);
      std::memset(Block.data(), 1, Bytes);
    }
    EXPECT_LT(residentBytes(), Before + Count * Bytes / 8 * 9) << KiB << " KiB";
  }
}

} // namespace
} // namespace weft::device
