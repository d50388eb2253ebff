// Ranges, groups, and the variants that a launch may get.
#include "Rig.h"
#include "TraceFile.h"

#include <array>
#include <cfenv>
#include <filesystem>
#include <numeric>
#include <sys/wait.h>
#include <utility>

namespace weft::test {
namespace {

using LaunchTest = ApiTest;
using Sizes = std::vector<size_t>;

constexpr char CountsVisits[] = "kernel void k(global int *x) { x[get_global_linear_id()] += 1; }";

size_t volume(const Sizes &Each) { return std::accumulate(Each.begin(), Each.end(), size_t{1}, std::multiplies()); }

TEST_F(LaunchTest, RefusesBadRanges) {
  cl_kernel Kernel = kernel("kernel void k(void) {}");
  const auto Limit = info<size_t>(clGetKernelWorkGroupInfo, Kernel, Device, CL_KERNEL_WORK_GROUP_SIZE);
  EXPECT_EQ(launch(Kernel, {1, 1, 1, 1}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(launch(Kernel, {10}, {4}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(launch(Kernel, {10}, {0}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(launch(Kernel, {Limit, 2}, {Limit, 2}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(launch(Kernel, {2 * Limit}, {2 * Limit}), CL_INVALID_WORK_ITEM_SIZE);
  EXPECT_EQ(launch(Kernel, {10}, {}, {SIZE_MAX - 5}), CL_INVALID_GLOBAL_OFFSET);
  EXPECT_EQ(launch(Kernel, {size_t{1} << 40, size_t{1} << 40}), CL_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(launch(Kernel, {5, 0}), CL_SUCCESS);

  cl_kernel Fixed = kernel("__attribute__((reqd_work_group_size(4, 2, 1))) kernel void k(void) {}");
  EXPECT_EQ(launch(Fixed, {8, 8}, {2, 4}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(launch(Fixed, {8}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(launch(Fixed, {8, 8}), CL_SUCCESS);
}

TEST_F(LaunchTest, EveryWorkItemRunsOnce) {
  cl_kernel Kernel = kernel(CountsVisits, "-cl-std=CL3.0");
  for (const Sizes &Global :
       std::vector<Sizes>{{1}, {63}, {100003}, {1, 5000}, {257, 129}, {3, 5, 1001}, {130, 70, 9}}) {
    cl_mem Visits = upload(std::vector<int>(volume(Global)));
    setArguments(Kernel, Visits);
    check(launch(Kernel, Global));
    check(launch(Kernel, Global, Sizes(Global.size(), 7)));
    check(launch(Kernel, Global, {}, Sizes(Global.size(), 11)));
    EXPECT_TRUE(download<int>(Visits) == std::vector(volume(Global), 3)) << testing::PrintToString(Global);
  }
}

TEST_F(LaunchTest, IdsPassThirtyTwoBits) {
  cl_kernel Kernel =
      kernel("kernel void k(global ulong *x) { x[get_global_id(0) - get_global_offset(0)] = get_global_id(0); }");
  cl_mem Ids = upload(std::vector<cl_ulong>(100));
  setArguments(Kernel, Ids);
  for (const size_t Offset : {size_t{0}, (size_t{1} << 31) - 50, (size_t{1} << 32) - 50, size_t{5}}) {
    check(launch(Kernel, {100}, {}, {Offset}));
    std::vector<cl_ulong> Expected(100);
    std::iota(Expected.begin(), Expected.end(), Offset);
    EXPECT_EQ(download<cl_ulong>(Ids), Expected);
  }
}

TEST_F(LaunchTest, SuggestedLocalSizeIsTheOneUsed) {
  const std::string Source = R"(kernel void k(global ulong *x) {
    if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0)
      for (int d = 0; d < 3; ++d) x[d] = get_local_size(d); })";
  for (const char *Options : {"-cl-std=CL1.2", "-cl-std=CL3.0"}) {
    cl_kernel Kernel = kernel(Source, Options);
    cl_mem Used = upload(Sizes(3));
    setArguments(Kernel, Used);
    for (const Sizes &Global : std::vector<Sizes>{{1}, {1031}, {8191}, {960}, {225, 3}, {2, 1024}, {18, 113, 5}}) {
      Sizes Suggested(3, 1);
      check(EXTENSION_FUNCTION(clGetKernelSuggestedLocalWorkSizeKHR)(Queue, Kernel, Global.size(), nullptr,
                                                                     Global.data(), Suggested.data()));
      check(launch(Kernel, Global));
      EXPECT_EQ(download<size_t>(Used), Suggested) << Options << testing::PrintToString(Global);
    }
  }
}

TEST_F(LaunchTest, LocalArgumentsLieApartUpToTheLimit) {
  cl_kernel Kernel = kernel(R"(kernel void k(global int *x, local char *a, local int *b) {
    size_t i = get_local_id(0);
    a[i] = 1; b[i] = 20;
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = a[2 - i] + b[2 - i]; })");
  cl_mem Sums = upload(std::vector<int>(300));
  const size_t Limit = info<cl_ulong>(clGetDeviceInfo, Device, CL_DEVICE_LOCAL_MEM_SIZE);
  setArguments(Kernel, Sums, LocalBytes{3}, LocalBytes{Limit - 3});
  check(launch(Kernel, {300}, {3}));
  EXPECT_EQ(download<int>(Sums), std::vector(300, 21));
  for (const size_t Bytes : {Limit - 2, SIZE_MAX - 1}) {
    setArguments(Kernel, Sums, LocalBytes{3}, LocalBytes{Bytes});
    EXPECT_EQ(launch(Kernel, {300}, {3}), CL_OUT_OF_RESOURCES);
  }
}

TEST_F(LaunchTest, LargePrivateMemoryLowersTheGroupLimit) {
  cl_kernel Kernel = kernel(R"(kernel void k(global int *x, int last) {
    int big[1 << 18];
    big[last] = get_global_id(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    x[get_global_id(0)] = big[x[get_global_id(0)]]; })");
  const auto Limit = info<size_t>(clGetKernelWorkGroupInfo, Kernel, Device, CL_KERNEL_WORK_GROUP_SIZE);
  ASSERT_LE(Limit, 32U);
  std::vector<int> Values(2 * Limit, (1 << 18) - 1);
  cl_mem Buffer = upload(Values);
  setArguments(Kernel, Buffer, Values[0]);
  check(launch(Kernel, {2 * Limit}, {Limit}));
  std::iota(Values.begin(), Values.end(), 0);
  EXPECT_EQ(download<int>(Buffer), Values);
}

TEST_F(LaunchTest, SubGroupQueriesAgreeWithTheKernel) {
  cl_kernel Kernel = kernel(R"(__attribute__((intel_reqd_sub_group_size(8))) kernel void k(global ulong *x) {
    x[0] = get_max_sub_group_size(); x[1] = get_num_sub_groups(); })",
                            "-cl-std=CL3.0");
  const Sizes Local{7, 3};
  const auto Ask = [&](cl_kernel_sub_group_info Name, const Sizes &Input) {
    size_t Answer = 0;
    check(clGetKernelSubGroupInfo(Kernel, Device, Name, 8 * Input.size(), Input.data(), 8, &Answer, nullptr));
    return Answer;
  };
  cl_mem Seen = upload(Sizes(2));
  setArguments(Kernel, Seen);
  check(launch(Kernel, Local, Local));
  EXPECT_EQ(download<size_t>(Seen), (Sizes{8, 3}));
  EXPECT_EQ(Ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, Local), 8U);
  EXPECT_EQ(Ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, Local), 3U);
  EXPECT_EQ(Ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, {5}), 40U);
  EXPECT_EQ(Ask(CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, {5000}), 0U);
}

TEST_F(LaunchTest, KernelsIgnoreTheCallersFloatModeAndLeaveItAlone) {
  cl_kernel Kernel = kernel("kernel void k(global float *x) { x[0] += x[1]; x[1] /= x[2]; }");
  cl_mem Bits = upload(std::vector<cl_uint>{0x3f800000, 0x33c00000, 0});
  setArguments(Kernel, Bits);
  std::fesetround(FE_TOWARDZERO);
  std::feclearexcept(FE_ALL_EXCEPT);
  check(launch(Kernel, {1}));
  const std::vector<cl_uint> Results = download<cl_uint>(Bits);
  EXPECT_EQ(std::fegetround(), FE_TOWARDZERO);
  EXPECT_EQ(std::fetestexcept(FE_DIVBYZERO), 0);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(Results, (std::vector<cl_uint>{0x3f800001, 0x7f800000, 0}));
}

/// Breaks each fact in turn, once the launches with the last set of facts are enough. These are numbered from First.
void launchWithChangingFacts(const std::function<bool(size_t First)> &AreEnough) {
  constexpr size_t Items = 4096;
  Rig Own;
  cl_kernel Kernel = Own.kernel(R"(kernel void k(global uint *a, global uint *b, uint steps) {
    size_t i = get_global_id(0);
    for (uint s = 0; s < steps; ++s) { a[i] = a[i] * 5 + get_local_size(0); b[i] ^= a[i] >> 3; } })");
  struct Launch {
    size_t Global, Local, Offset;
    cl_uint Steps;
    bool SameBuffer;
  };
  std::array<std::vector<cl_uint>, 2> Model{std::vector<cl_uint>(Items, 1), std::vector<cl_uint>(Items, 2)};
  const std::array Buffers{Own.upload(Model[0]), Own.upload(Model[1])};
  const Launch Usual{Items, 64, 0, 200, false};
  size_t Launches = 0;
  for (const Launch &Next : {Usual,
                             Launch{Items, 64, 0, 199, false},
                             {Items, 32, 0, 200, false},
                             {2048, 64, 9, 200, false},
                             {Items, 64, 0, 200, true},
                             {48, 16, 0, 200, false},
                             {32, 16, 0, 200, true},
                             Usual}) {
    Rig::setArguments(Kernel, Buffers[0], Buffers[Next.SameBuffer ? 0 : 1], Next.Steps);
    std::vector<cl_uint> &A = Model[0], &B = Model[Next.SameBuffer ? 0 : 1];
    const size_t First = Launches;
    do {
      check(Own.launch(Kernel, {Next.Global}, {Next.Local}, {Next.Offset}));
      check(clFinish(Own.Queue));
      ++Launches;
      for (cl_uint Step = 0; Step < Next.Steps; ++Step)
        for (size_t Index = Next.Offset; Index < Next.Offset + Next.Global; ++Index) {
          A[Index] = A[Index] * 5 + Next.Local;
          B[Index] ^= A[Index] >> 3;
        }
    } while (!AreEnough(First));
    ASSERT_TRUE(Own.download<cl_uint>(Buffers[0]) == Model[0] && Own.download<cl_uint>(Buffers[1]) == Model[1]);
  }
}

TEST(VariantTest, ExactVariantsGiveTheSameResults) {
  inOwnProcess({"WEFT_SPECIALIZE=always"}, [] { launchWithChangingFacts([](size_t) { return true; }); });
}

// Under a forced schedule there is no race, so the hot variant is certain to take over.
TEST(VariantTest, HotVariantIsDroppedWhenItsFactsChange) {
  const std::string Path = "changing facts.trace.json";
  inOwnProcess({"WEFT_SCHEDULE=rank=0", "WEFT_TRACE=" + Path}, [&] {
    std::filesystem::remove(Path);
    launchWithChangingFacts([&, Written = uintmax_t{0}](size_t First) mutable {
      std::error_code Missing;
      if (const uintmax_t Size = std::filesystem::file_size(Path, Missing); std::exchange(Written, Size) == Size)
        return false;
      const std::vector<std::string> Launches = tracedDetails(Path, "k");
      return Launches.size() > First && Launches.back().find("; hot") != std::string::npos;
    });
  });
  std::filesystem::remove(Path);
}

TEST(ExitTest, LaunchesFromAnExitHandler) {
  static const auto Launch = [] {
    Rig Own;
    cl_kernel Kernel = Own.kernel(
        "kernel void k(global int *x, local int *y) { *y = 7; barrier(CLK_LOCAL_MEM_FENCE); *x = y[*x / 8]; }");
    cl_mem Out = Own.upload(std::vector{0});
    Rig::setArguments(Kernel, Out, LocalBytes{4});
    for (int Round = 0; Round < 20; ++Round) {
      check(Own.launch(Kernel, {1}));
      check(clFinish(Own.Queue));
    }
    std::cerr << "result " << Own.download<int>(Out)[0] << '\n';
  };
  const auto LaunchNowAndAtExit = [] {
    std::atexit(Launch);
    Launch();
  };
  inOwnProcess({}, LaunchNowAndAtExit, "result 7\nresult 7\n");
}

TEST(ForkTest, ChildLaunchesOnItsOwnWorkers) {
  const auto CountTwice = [] {
    Rig Own;
    cl_kernel Kernel = Own.kernel(CountsVisits, "-cl-std=CL3.0");
    cl_mem Visits = Own.upload(std::vector<int>(1 << 20));
    Rig::setArguments(Kernel, Visits);
    check(Own.launch(Kernel, {1 << 20}));
    check(Own.launch(Kernel, {1 << 20}));
    return Own.download<int>(Visits) == std::vector(1 << 20, 2);
  };
  ASSERT_TRUE(CountTwice());
  const pid_t Child = fork();
  if (Child == 0)
    _exit(CountTwice() ? 0 : 1);
  int Status = -1;
  waitpid(Child, &Status, 0);
  EXPECT_EQ(Status, 0);
  EXPECT_TRUE(CountTwice());
}

} // namespace
} // namespace weft::test
