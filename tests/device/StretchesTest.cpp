#include "weft/device/Stretches.h"

#include <gtest/gtest.h>

#include <random>

namespace weft::device {
namespace {

/// Counts a visit for each work-item of the stretch, and returns their number.
uint64_t visit(const Sizes &Global, const Stretch &Part, std::vector<int> &Visits) {
  uint64_t Items = 0;
  for (uint64_t Group = Part.Groups.First; Group < Part.Groups.End; ++Group) {
    Sizes First{}, End{};
    for (uint64_t Rest = Group; const unsigned Axis : {0, 1, 2}) {
      const uint64_t Count = (Global[Axis] - 1) / Part.Local[Axis] + 1;
      First[Axis] = Rest % Count * Part.Local[Axis];
      End[Axis] = std::min(First[Axis] + Part.Local[Axis], Global[Axis]);
      Rest /= Count;
    }
    for (uint64_t Z = First[2]; Z < End[2]; ++Z)
      for (uint64_t Y = First[1]; Y < End[1]; ++Y)
        for (uint64_t X = First[0]; X < End[0]; ++X, ++Items)
          ++Visits[(Z * Global[1] + Y) * Global[0] + X];
  }
  return Items;
}

TEST(StretchesTest, AnyMixOfVariantsCoversEachWorkItemOnce) {
  int Switches = 0;
  for (unsigned Seed = 0; Seed < 1000; ++Seed) {
    std::mt19937 Random(Seed);
    NdRange Range{.Local{1, 1, 1}, .Dimensions = 1 + Seed % 3};
    for (unsigned Axis = 0; Axis < Range.Dimensions; ++Axis) {
      Range.Global[Axis] = 1 + Random() % std::array{5000, 150, 30}[Range.Dimensions - 1];
      Range.Local[Axis] = 1 + Random() % 12;
    }
    const auto Draw = [&] {
      abi::VariantDescription Variant{.Width = 1U << Random() % 7, .Dissolved = Random() % 3 != 0};
      Variant.Dimension = Random() % Range.Dimensions;
      for (const unsigned Axis : {0, 1, 2})
        Variant.Tile[Axis] = Axis == Variant.Dimension ? Random() % 2 * 64 : std::array{0, 1, 6, 8}[Random() % 4];
      return Variant;
    };

    Stretches Cutter(Range, 1 + Random() % 4, 1 + Random() % 3);
    std::vector<int> Visits(volume(Range.Global));
    for (abi::VariantDescription Variant = Draw(); Cutter.itemsLeft() != 0;) {
      ASSERT_TRUE(Cutter.admits(Variant, Variant.Dissolved)) << Seed;
      const Stretch Part = Cutter.take(Variant, Variant.Dissolved, Visits.size() / (2 + Random() % 40), Random());
      ASSERT_NE(Part.Items, 0U) << Seed;
      ASSERT_EQ(visit(Range.Global, Part, Visits), Part.Items) << Seed;
      const uint64_t Row = Part.Local[Variant.Dimension];
      if (Variant.Dissolved)
        ASSERT_TRUE(Row % Variant.Width == 0 || Row >= Range.Global[Variant.Dimension]) << Seed;
      else
        ASSERT_EQ(Part.Local, Range.Local);
      if (const abi::VariantDescription Next = Draw(); Cutter.admits(Next, Next.Dissolved)) {
        Variant = Next;
        ++Switches;
      }
    }
    ASSERT_EQ(Visits, std::vector(Visits.size(), 1)) << Seed;
  }
  EXPECT_GT(Switches, 4000);
}

TEST(StretchesTest, ARangeWithFewGroupsOrAKernelThatWaitsStaysWhole) {
  const NdRange Range{.Global{1024, 1, 1}, .Local{64, 1, 1}};
  EXPECT_EQ(Stretches(Range, 2, 16).take({}, false, 1, 0).Items, 1024U);
  EXPECT_EQ(Stretches(Range, 2, 4).take({}, false, 1, 0).Items, 256U);
  EXPECT_EQ(Stretches(Range, 2, 4).take({.MayWait = true}, false, 1, 0).Items, 1024U);
}

} // namespace
} // namespace weft::device
