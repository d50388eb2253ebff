// Buffers with device addresses, and immutable objects.
#include "Rig.h"

#include "weft/api/Extensions.h"

#include <atomic>

namespace weft::test {
namespace {

using Ints = std::vector<int>;
using ImmutableTest = ApiTest;

class DeviceAddressTest : public ApiTest {
protected:
  cl_mem addressed(Ints Values) const {
    const cl_mem_properties Properties[] = {CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE, 0};
    return clCreateBufferWithProperties(Context, Properties, CL_MEM_COPY_HOST_PTR, Values.size() * sizeof(int),
                                        Values.data(), nullptr);
  }
  static cl_ulong addressOf(cl_mem Buffer) {
    return info<cl_ulong>(clGetMemObjectInfo, Buffer, CL_MEM_DEVICE_ADDRESS_EXT);
  }
};

TEST_F(DeviceAddressTest, KernelsTakeItAsArgumentOrAsData) {
  cl_mem Buffer = keep(addressed({1, 2, 3, 4}));
  cl_kernel Kernel = kernel("kernel void k(ulong from, global int *to) { *to = *(global int *)from; }");
  setArguments(Kernel, addressOf(Buffer));
  const auto SetPointer = NEWER_FUNCTION(clSetKernelArgDevicePointerEXT);
  EXPECT_EQ(SetPointer(Kernel, 0, 0), CL_INVALID_ARG_INDEX);
  check(SetPointer(Kernel, 1, addressOf(Buffer) + 2 * sizeof(int)));
  check(launch(Kernel, {1}));
  EXPECT_EQ(download<int>(Buffer), (Ints{1, 2, 1, 4}));

  cl_ulong Address = 0;
  EXPECT_EQ(clGetMemObjectInfo(upload(Ints(1)), CL_MEM_DEVICE_ADDRESS_EXT, sizeof Address, &Address, nullptr),
            CL_INVALID_OPERATION);
}

TEST_F(DeviceAddressTest, ReleasedBufferStaysForWhatIsEnqueued) {
  static std::atomic<bool> Destroyed = false;
  cl_mem Source = addressed({42}), Target = upload(Ints(1));
  check(clSetMemObjectDestructorCallback(Source, [](cl_mem, void *) { Destroyed = true; }, nullptr));
  cl_kernel Kernel = kernel("kernel void k(ulong from, global int *to) { *to = *(global int *)from; }");
  setArguments(Kernel, addressOf(Source), Target);
  cl_event Gate = make(clCreateUserEvent, Context);
  check(clEnqueueTask(Queue, Kernel, 1, &Gate, nullptr));
  check(clReleaseMemObject(Source));
  EXPECT_FALSE(Destroyed);
  check(clSetUserEventStatus(Gate, CL_COMPLETE));
  EXPECT_EQ(download<int>(Target), Ints{42});
}

TEST_F(ImmutableTest, NothingMayWriteIt) {
  cl_mem Fixed = upload(Ints{1, 2}, CL_MEM_IMMUTABLE_EXT), Plain = upload(Ints(2));
  const cl_buffer_region Half{0, 4};
  cl_mem Part = make(clCreateSubBuffer, Fixed, 0, CL_BUFFER_CREATE_TYPE_REGION, &Half);
  const int Zero = 0;
  for (cl_mem Each : {Fixed, Part}) {
    EXPECT_EQ(clEnqueueWriteBuffer(Queue, Each, CL_TRUE, 0, 4, &Zero, 0, nullptr, nullptr), CL_INVALID_OPERATION);
    EXPECT_EQ(clEnqueueFillBuffer(Queue, Each, &Zero, 4, 0, 4, 0, nullptr, nullptr), CL_INVALID_OPERATION);
    EXPECT_EQ(clEnqueueCopyBuffer(Queue, Plain, Each, 0, 0, 4, 0, nullptr, nullptr), CL_INVALID_OPERATION);
    EXPECT_EQ(codeOf(clEnqueueMapBuffer, Queue, Each, CL_TRUE, CL_MAP_WRITE, 0, 4, 0, nullptr, nullptr),
              CL_INVALID_OPERATION);
  }
  cl_kernel Kernel = kernel("kernel void k(const global int *from, global int *to) { *to = from[1]; }");
  EXPECT_EQ(clSetKernelArg(Kernel, 1, sizeof(cl_mem), static_cast<void *>(&Fixed)), CL_INVALID_ARG_VALUE);
  setArguments(Kernel, Fixed, Plain);
  check(launch(Kernel, {1}));
  EXPECT_EQ(download<int>(Plain), (Ints{2, 0}));
}

TEST_F(ImmutableTest, ItNeedsContentsAndNoWritingFlag) {
  int Value = 0;
  EXPECT_EQ(codeOf(clCreateBuffer, Context, CL_MEM_IMMUTABLE_EXT, 4, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(codeOf(clCreateBuffer, Context, CL_MEM_IMMUTABLE_EXT | CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, 4, &Value),
            CL_INVALID_VALUE);
}

} // namespace
} // namespace weft::test
