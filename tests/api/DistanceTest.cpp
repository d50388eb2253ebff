// An offset from one allocation may lead into another, however far apart the two lie.
#include "Rig.h"

#include <cstdint>
#include <cstdlib>
#include <numeric>

namespace weft::test {
namespace {

constexpr size_t Count = 64;

class DistanceTest : public ApiTest {
protected:
  // A small block comes from the heap, and a large one has a mapping of its own.
  int *Near = static_cast<int *>(clSVMAlloc(Context, 0, Count * sizeof(cl_long), 0));
  int *Far = static_cast<int *>(clSVMAlloc(Context, 0, 1 << 20, 0));
  const cl_long Distance = (reinterpret_cast<intptr_t>(Far) - reinterpret_cast<intptr_t>(Near)) / 4;

  void SetUp() override {
    if (std::abs(Distance) < cl_long{1} << 32)
      GTEST_SKIP() << "this allocator keeps both blocks together";
    std::iota(Far, Far + Count, 0);
  }

  void TearDown() override {
    clSVMFree(Context, Near);
    clSVMFree(Context, Far);
  }

  cl_kernel kernelOfNear(const std::string &Source) {
    cl_kernel Kernel = kernel(Source);
    check(clSetKernelArgSVMPointer(Kernel, 0, Near));
    check(clSetKernelExecInfo(Kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof Far, static_cast<const void *>(&Far)));
    return Kernel;
  }

  void expectFarToGrowBy100(cl_kernel Kernel) {
    check(launch(Kernel, {Count}));
    check(clFinish(Queue));
    std::vector<int> Expected(Count);
    std::iota(Expected.begin(), Expected.end(), 100);
    EXPECT_EQ(std::vector(Far, Far + Count), Expected);
  }
};

TEST_F(DistanceTest, IsComputedInTheKernel) {
  cl_kernel Kernel =
      kernelOfNear("kernel void k(global int *a, global int *b) { a[b - a + get_global_id(0)] += 100; }");
  check(clSetKernelArgSVMPointer(Kernel, 1, Far));
  expectFarToGrowBy100(Kernel);
}

TEST_F(DistanceTest, MovesAChosenPointer) {
  cl_kernel Kernel = kernelOfNear(R"(
      kernel void k(global int *a, global int *b) {
        global int *p = a + get_global_id(0);
        for (int i = 0; i < b[1000]; ++i)
          p += i == 1 ? ((long)b - (long)a) / 4 : 0;
        *p += 100;
      })");
  Far[1000] = 3;
  check(clSetKernelArgSVMPointer(Kernel, 1, Far));
  expectFarToGrowBy100(Kernel);
}

TEST_F(DistanceTest, IsAnArgument) {
  cl_kernel Kernel = kernelOfNear("kernel void k(global int *a, long d) { a[d + get_global_id(0)] += 100; }");
  check(clSetKernelArg(Kernel, 1, sizeof Distance, &Distance));
  expectFarToGrowBy100(Kernel);
}

TEST_F(DistanceTest, IsAFieldOfAnArgument) {
  cl_kernel Kernel = kernelOfNear("typedef struct { long step, bytes; } S; kernel void k(global char *a, S s) {"
                                  "  ((global int *)(a + s.bytes))[get_global_id(0)] += s.step; }");
  const cl_long Fields[] = {100, 4 * Distance};
  check(clSetKernelArg(Kernel, 1, sizeof Fields, Fields));
  expectFarToGrowBy100(Kernel);
}

TEST_F(DistanceTest, IsReadFromMemory) {
  auto *Links = reinterpret_cast<cl_long *>(Near);
  std::iota(Links, Links + Count, Distance);
  expectFarToGrowBy100(
      kernelOfNear("kernel void k(global int *a) { a[((global long *)a)[get_global_id(0)]] += 100; }"));
}

TEST(DistanceBetweenBuffers, IsKeptInMemoryByAHotVariant) {
  inOwnProcess({"WEFT_SPECIALIZE=always"}, [] {
    Rig Own;
    cl_kernel Kernel = Own.kernel(R"(kernel void k(global int *large, global int *small) {
      local long distances[64];
      const int i = get_local_id(0);
      distances[i] = small - large;
      barrier(CLK_LOCAL_MEM_FENCE);
      small[i] = 1;
      large[distances[63 - i] + i] += 6;
      small[i] *= 2;
    })");
    cl_mem Small = Own.upload(std::vector<int>(64));
    Rig::setArguments(Kernel, Own.upload(std::vector<int>(1 << 20)), Small);
    check(Own.launch(Kernel, {64}, {64}));
    EXPECT_EQ(Own.download<int>(Small), std::vector<int>(64, 14));
  });
}

} // namespace
} // namespace weft::test
