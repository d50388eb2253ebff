#include "weft/device/Groups.h"
#include "weft/device/Scheduler.h"

#include <gtest/gtest.h>

namespace weft::device {
namespace {

TEST(GroupsTest, ChosenRowsFillVectorsAndLeaveGroupsForAllWorkers) {
  EXPECT_EQ(chooseLocalSize({}, {1 << 20, 1, 1}, 64), (Sizes{256, 1, 1}));
  EXPECT_EQ(chooseLocalSize({}, {1 << 14, 1, 1}, 64), (Sizes{64, 1, 1}));
  EXPECT_EQ(chooseLocalSize({}, {960, 1, 1}, 2), (Sizes{96, 1, 1}));
  EXPECT_EQ(chooseLocalSize({}, {4, 4096, 1}, 2), (Sizes{4, 64, 1}));
}

TEST(GroupsTest, APrimeRangeIsCutUnevenlyOnlyWhereThatIsAllowed) {
  EXPECT_EQ(chooseLocalSize({}, {1031, 1, 1}, 2), (Sizes{1031, 1, 1}));
  EXPECT_EQ(chooseLocalSize({}, {100003, 1, 1}, 2), (Sizes{1, 1, 1}));
  EXPECT_EQ(chooseLocalSize({.RequiresUniformGroups = false}, {100003, 1, 1}, 2), (Sizes{256, 1, 1}));
}

TEST(GroupsTest, ChosenSizesDivideAndFit) {
  for (const uint64_t PrivateBytes : {0, 1 << 20, 1 << 26})
    for (uint64_t Width = 1; Width < 5000; Width += 7) {
      const abi::KernelDescription Kernel{.PrivateBytes = PrivateBytes};
      const Sizes Global{Width, Width % 23 + 1, Width % 5 + 1}, Local = chooseLocalSize(Kernel, Global, 6);
      ASSERT_LE(volume(Local), maxGroupSize(Kernel));
      for (const unsigned Axis : {0, 1, 2})
        ASSERT_EQ(Global[Axis] % Local[Axis], 0U);
    }
}

TEST(GroupsTest, DissolvedRowsFillCacheLinesOrInSmallRangesVectors) {
  for (const uint32_t Axis : {0, 1, 2})
    for (const uint64_t Expected : {uint64_t{0}, uint64_t{50000}, UnknownDuration})
      for (uint64_t Size = 1; Size < 100000; Size = 3 * Size + 1) {
        const Sizes Global{Size, Size / 7 + 1, Size / 50 + 1};
        const Sizes Local = dissolvedLocalSize({.Width = 8, .Dimension = Axis}, Global, 4, Expected);
        ASSERT_TRUE(Local[Axis] == Global[Axis] || Local[Axis] % (volume(Global) < 512 ? 8 : 64) == 0);
        ASSERT_TRUE(volume(Local) != 0 && volume(Local) <= 1 << 15);
      }
}

TEST(GroupsTest, FewSlowItemsReachAllWorkers) {
  constexpr uint64_t Second = 1'000'000'000;
  EXPECT_EQ(dissolvedLocalSize({.Width = 1}, {16, 1, 1}, 8, Second), (Sizes{1, 1, 1}));
  EXPECT_EQ(dissolvedLocalSize({.Width = 8}, {64, 1, 1}, 8, Second), (Sizes{8, 1, 1}));
}

TEST(GroupsTest, DissolvedGroupsFollowTheTile) {
  EXPECT_EQ(dissolvedLocalSize({.Tile{64, 16, 1}}, {1000, 10, 3}, 2, UnknownDuration), (Sizes{64, 10, 1}));
}

TEST(GroupsTest, LargeTilesShrinkUntilAllWorkersHaveSome) {
  const abi::VariantDescription Packed{.Width = 16, .Tile{512, 128, 1}};
  EXPECT_EQ(dissolvedLocalSize(Packed, {2048, 2048, 1}, 2, UnknownDuration), (Sizes{512, 128, 1}));
  EXPECT_EQ(dissolvedLocalSize(Packed, {256, 256, 1}, 2, UnknownDuration), (Sizes{64, 128, 1}));
  EXPECT_EQ(dissolvedLocalSize(Packed, {256, 256, 1}, 64, UnknownDuration), (Sizes{64, 8, 1}));
  EXPECT_LE(dissolvedLocalSize({.Width = 8, .Tile{32 * 50001, 1, 1}}, {800000, 1, 1}, 2, UnknownDuration)[0], 100000U);
}

TEST(GroupsTest, RowsAreRaggedIfAnyGroupsAre) {
  const abi::VariantDescription Variant{.Width = 8};
  EXPECT_FALSE(hasRaggedRows(Variant, {.Global{30, 4, 1}, .Local{30, 1, 1}}));
  EXPECT_FALSE(hasRaggedRows(Variant, {.Global{40, 4, 1}, .Local{16, 2, 1}}));
  EXPECT_TRUE(hasRaggedRows(Variant, {.Global{36, 4, 1}, .Local{16, 2, 1}}));
  EXPECT_TRUE(hasRaggedRows(Variant, {.Global{24, 4, 1}, .Local{12, 2, 1}}));
}

} // namespace
} // namespace weft::device
