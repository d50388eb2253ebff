// WEFT_SHUFFLE must break kernels that assume too much, and no others.
#include "Snippet.h"

#include <algorithm>

namespace weft::test {
namespace {

/// Each seed needs a process of its own.
void withSeeds(const std::vector<int> &Seeds, const std::function<void(int)> &Body) {
  for (const int Seed : Seeds)
    inOwnProcess({"WEFT_SHUFFLE=" + std::to_string(Seed)}, [&] { Body(Seed); });
}

TEST(Shuffle, ExposesALockStepReduction) {
  withSeeds({1, 2, 3, 4, 5}, [](int) {
    Snippet Warp("uint", R"(volatile local uint s[64];
      s[i] = x[i];
      barrier(CLK_LOCAL_MEM_FENCE);
      for (uint step = 32; step > 0; step /= 2)
        if (i < step) s[i] += s[i + step];
      if (i == 0) x[0] = s[0];)");
    EXPECT_NE(Warp.run(counting(64), {64}, {64})[0], 63U * 64 / 2);
  });
}

TEST(Shuffle, ExposesADependenceOnTheOrderOfGroups) {
  withSeeds({1, 2, 3, 4, 5}, [](int) {
    EXPECT_NE(Snippet("uint", "if (i != 0) x[i] = x[i - 1] + 1;").run(Words(16), {16}, {1}), counting(16));
  });
}

TEST(Shuffle, ASeedGivesOneOrderAndTheNextItsReverse) {
  withSeeds({2, 3}, [](int Seed) {
    Words Order = Snippet("uint", "x[1 + atomic_inc(x)] = i;").run(Words(13), {12}, {4});
    Order.erase(Order.begin());
    if (Seed == 3)
      std::ranges::reverse(Order);
    EXPECT_EQ(Order, (Words{4, 7, 6, 5, 2, 1, 0, 3, 10, 9, 8, 11}));
  });
}

TEST(Shuffle, VariesSizesAndFreshMemory) {
  withSeeds({0, 1, 2, 3, 4}, [](int Seed) {
    Snippet Asks("uint", R"(local uint shared[2]; uint own[2];
      if (i == 0) vstore4((uint4)(get_max_sub_group_size(), get_local_size(0), shared[x[0]], own[x[0]]), 0, x);)");
    const uint32_t Fresh = Asks.download<uint32_t>(Asks.make(clCreateBuffer, Asks.Context, 0, 4, nullptr))[0];
    EXPECT_NE(Fresh, 0U);
    EXPECT_EQ(Asks.run(Words(4), {256}), (Words{4U << Seed, 256U >> Seed, Fresh, Fresh}));
    size_t Reported = 0;
    const size_t Local = 256;
    check(clGetKernelSubGroupInfo(Asks.Kernel, Asks.Device, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, sizeof Local,
                                  &Local, sizeof Reported, &Reported, nullptr));
    EXPECT_EQ(Reported, 4U << Seed);
  });
}

TEST(Shuffle, LeavesACorrectKernelAlone) {
  // Groups of 7 x 5 x 2 do not divide the range, and end with a short sub-group.
  const char *Groups = R"(local uint s[70];
    const uint l = get_local_linear_id(), n = get_local_size(0) * get_local_size(1) * get_local_size(2);
    s[l] = l;
    barrier(CLK_LOCAL_MEM_FENCE);
    uint wrong = s[n - 1 - l] != n - 1 - l;
    wrong |= l != (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
    wrong |= get_global_id(1) != get_group_id(1) * 5 + get_local_id(1);
    wrong |= work_group_scan_exclusive_add(l) != l * (l - 1) / 2 || work_group_scan_inclusive_max(l) != l;
    wrong |= work_group_reduce_add(2) != 2 * n || work_group_broadcast(l, 1, 0, 0) != 1;)";
  const char *SubGroups = R"(
    wrong |= l != get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id();
    wrong |= sub_group_reduce_add(1) != get_sub_group_size();
    wrong |= sub_group_broadcast(l, 0) + sub_group_scan_exclusive_add(1) != l;)";
  withSeeds({1, 2, 3, 4, 5}, [&](int) {
    for (const std::string More : {"", SubGroups})
      EXPECT_EQ(Snippet("uint", Groups + More + "atomic_add(x + i, wrong ? 1000 : i);")
                    .run(Words(16 * 12 * 3), {16, 12, 3}, {7, 5, 2}),
                counting(16 * 12 * 3));
  });
}

} // namespace
} // namespace weft::test
