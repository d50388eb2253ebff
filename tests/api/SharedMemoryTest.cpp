// Shared virtual memory, and cl_intel_unified_shared_memory.
#include "Rig.h"

#include <atomic>
#include <thread>

namespace weft::test {
namespace {

class SharedMemoryTest : public ApiTest {
protected:
  int *sharedInts(size_t Count) {
    return static_cast<int *>(
        EXTENSION_FUNCTION(clSharedMemAllocINTEL)(Context, Device, nullptr, 4 * Count, 0, nullptr));
  }
  template <class T> T allocationInfo(const void *Address, cl_mem_info_intel Name) {
    return info<T>(EXTENSION_FUNCTION(clGetMemAllocInfoINTEL), Context, Address, Name);
  }
};

TEST_F(SharedMemoryTest, SvmAllocationChecksItsArguments) {
  EXPECT_EQ(clSVMAlloc(Context, 0, 0, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(Context, 0, 16, 3), nullptr);
  EXPECT_EQ(clSVMAlloc(Context, CL_MEM_SVM_ATOMICS, 16, 0), nullptr);
  EXPECT_EQ(clSVMAlloc(Context, CL_MEM_USE_HOST_PTR, 16, 0), nullptr);
  for (const size_t Size : {16, 1 << 20}) {
    void *Aligned = clSVMAlloc(Context, 0, Size, 8192);
    ASSERT_NE(Aligned, nullptr);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(Aligned) % 8192, 0U);
    EXPECT_EQ(codeOf(clCreateBuffer, Context, CL_MEM_USE_HOST_PTR, Size + 1, Aligned), CL_INVALID_BUFFER_SIZE);
    clSVMFree(Context, Aligned);
  }
}

TEST_F(SharedMemoryTest, SvmCommandsRunInOrder) {
  auto *Values = static_cast<int *>(clSVMAlloc(Context, 0, 64, 0));
  const int Seven = 7;
  std::vector<int> Host(16, 1);
  check(clEnqueueSVMMemcpy(Queue, CL_FALSE, Values, Host.data(), 64, 0, nullptr, nullptr));
  check(clEnqueueSVMMemFill(Queue, Values + 14, &Seven, 4, 8, 0, nullptr, nullptr));
  check(clEnqueueSVMMap(Queue, CL_TRUE, CL_MAP_READ, Values, 64, 0, nullptr, nullptr));
  Host[14] = Host[15] = 7;
  EXPECT_EQ(std::vector(Values, Values + 16), Host);
  check(clEnqueueSVMUnmap(Queue, Values, 0, nullptr, nullptr));
  EXPECT_EQ(clEnqueueSVMMemcpy(Queue, CL_TRUE, Values, Values + 1, 8, 0, nullptr, nullptr), CL_MEM_COPY_OVERLAP);
  const void *Middle = Values + 8;
  const size_t TooLong = 64;
  EXPECT_EQ(clEnqueueSVMMigrateMem(Queue, 1, &Middle, &TooLong, 0, 0, nullptr, nullptr), CL_INVALID_VALUE);
  void *Freed = Values;
  check(clEnqueueSVMFree(Queue, 1, &Freed, nullptr, nullptr, 0, nullptr, nullptr));
  check(clFinish(Queue));
}

TEST_F(SharedMemoryTest, KernelFollowsPointersThroughSystemMemory) {
  struct Node {
    Node *Next;
    long Value;
  } Last{nullptr, 40}, First{&Last, 2};
  cl_kernel Kernel = kernel(R"(
    typedef struct node { global struct node *next; long value; } node;
    kernel void k(global node *first) { for (global node *n = first->next; n; n = n->next) first->value += n->value; })");
  check(clSetKernelArgSVMPointer(Kernel, 0, &First));
  check(launch(Kernel, {1}));
  check(clFinish(Queue));
  EXPECT_EQ(First.Value, 42);
}

// The kernel is brief in the first rounds, so this also shows that a launch never runs inside its own enqueue.
TEST_F(SharedMemoryTest, HostAndRunningKernelTalkThroughAtomics) {
  cl_kernel Kernel = kernel(
      "kernel void k(global atomic_int *x) { while (atomic_load(x) == 0) {} atomic_store(x, 2); }", "-cl-std=CL3.0");
  std::atomic<int> Flag;
  check(clSetKernelArgSVMPointer(Kernel, 0, &Flag));
  for (const int Initial : {1, 1, 1, 0}) {
    Flag = Initial;
    check(launch(Kernel, {1}));
    int Unset = 0;
    Flag.compare_exchange_strong(Unset, 1);
    while (Flag != 2)
      std::this_thread::yield();
    check(clFinish(Queue));
  }
  EXPECT_EQ(Flag, 2);
}

TEST_F(SharedMemoryTest, UsmQueriesFindTheAllocationOfAnyInnerPointer) {
  const cl_mem_properties_intel Combined[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_WRITE_COMBINED_INTEL, 0};
  auto *Host = static_cast<char *>(EXTENSION_FUNCTION(clHostMemAllocINTEL)(Context, Combined, 100, 0, nullptr));
  void *Own = EXTENSION_FUNCTION(clDeviceMemAllocINTEL)(Context, Device, nullptr, 8, 64, nullptr);
  EXPECT_EQ(allocationInfo<void *>(Host + 99, CL_MEM_ALLOC_BASE_PTR_INTEL), Host);
  EXPECT_EQ(allocationInfo<size_t>(Host + 1, CL_MEM_ALLOC_SIZE_INTEL), 100U);
  EXPECT_EQ(allocationInfo<cl_bitfield>(Host, CL_MEM_ALLOC_FLAGS_INTEL), Combined[1]);
  EXPECT_EQ(allocationInfo<cl_device_id>(Host, CL_MEM_ALLOC_DEVICE_INTEL), nullptr);
  EXPECT_EQ(allocationInfo<cl_device_id>(Own, CL_MEM_ALLOC_DEVICE_INTEL), Device);
  EXPECT_EQ(allocationInfo<int>(Host, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_HOST_INTEL);
  EXPECT_EQ(allocationInfo<int>(Own, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_DEVICE_INTEL);
  EXPECT_EQ(allocationInfo<int>(sharedInts(1), CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_SHARED_INTEL);
  EXPECT_EQ(allocationInfo<int>(Host + 100, CL_MEM_ALLOC_TYPE_INTEL), CL_MEM_TYPE_UNKNOWN_INTEL);

  const auto Free = EXTENSION_FUNCTION(clMemFreeINTEL);
  EXPECT_EQ(Free(Context, Host + 1), CL_INVALID_VALUE);
  check(Free(Context, nullptr));
  check(Free(Context, Host));
  EXPECT_EQ(Free(Context, Host), CL_INVALID_VALUE);
}

TEST_F(SharedMemoryTest, UsmAllocationChecksItsArguments) {
  const cl_mem_properties_intel Placed[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL, 0};
  const auto Allocate = EXTENSION_FUNCTION(clDeviceMemAllocINTEL);
  EXPECT_EQ(codeOf(Allocate, Context, nullptr, nullptr, 8, 0), CL_INVALID_DEVICE);
  EXPECT_EQ(codeOf(Allocate, Context, Device, nullptr, 0, 0), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(codeOf(Allocate, Context, Device, nullptr, 8, 256), CL_INVALID_VALUE);
  EXPECT_EQ(codeOf(Allocate, Context, Device, Placed, 8, 0), CL_INVALID_PROPERTY);
}

TEST_F(SharedMemoryTest, UsmCommandsAndInnerPointersReachKernels) {
  int *Values = sharedInts(8);
  const int Three = 3;
  const cl_bool On = CL_TRUE;
  cl_kernel Kernel = kernel("kernel void k(global int *x) { x[get_global_id(0)] += x[-1]; }");
  check(EXTENSION_FUNCTION(clEnqueueMemFillINTEL)(Queue, Values, &Three, 4, 32, 0, nullptr, nullptr));
  check(EXTENSION_FUNCTION(clEnqueueMigrateMemINTEL)(Queue, Values, 32, 0, 0, nullptr, nullptr));
  check(EXTENSION_FUNCTION(clEnqueueMemAdviseINTEL)(Queue, Values, 32, 0, 0, nullptr, nullptr));
  check(EXTENSION_FUNCTION(clSetKernelArgMemPointerINTEL)(Kernel, 0, Values + 5));
  check(clSetKernelExecInfo(Kernel, CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL, sizeof On, &On));
  check(launch(Kernel, {2}));
  std::vector<int> Host(8);
  check(EXTENSION_FUNCTION(clEnqueueMemcpyINTEL)(Queue, CL_TRUE, Host.data(), Values, 32, 0, nullptr, nullptr));
  EXPECT_EQ(Host, (std::vector{3, 3, 3, 3, 3, 6, 6, 3}));
}

TEST_F(SharedMemoryTest, BlockingFreeWaitsForEveryQueue) {
  int *Values = sharedInts(1 << 16);
  std::vector<int> Host(1 << 16);
  const int Five = 5;
  cl_command_queue Other = newQueue();
  cl_event Gate = make(clCreateUserEvent, Context);
  check(EXTENSION_FUNCTION(clEnqueueMemFillINTEL)(Other, Values, &Five, 4, 4 << 16, 1, &Gate, nullptr));
  check(EXTENSION_FUNCTION(clEnqueueMemcpyINTEL)(Other, CL_FALSE, Host.data(), Values, 4 << 16, 0, nullptr, nullptr));
  const std::jthread Opener([&] { check(clSetUserEventStatus(Gate, CL_COMPLETE)); });
  check(EXTENSION_FUNCTION(clMemBlockingFreeINTEL)(Context, Values));
  EXPECT_TRUE(Host == std::vector(1 << 16, 5));
}

} // namespace
} // namespace weft::test
