// Errors that the specification lists for many entry points alike.
#include "ImageTest.h"

#include <map>

namespace weft::test {
namespace {

constexpr char TakesObjects[] = "kernel void k(global int *buffer, read_only image2d_t image, sampler_t sampler) {}";

class ErrorCodes : public ImageTest {
protected:
  /// Calls a clEnqueue* with a queue and a wait list.
  using Command = std::function<cl_int(cl_command_queue, cl_uint, const cl_event *)>;

  template <class Function, class... Arguments> static Command command(Function Enqueue, Arguments... Values) {
    return [=](cl_command_queue Target, cl_uint Count, const cl_event *Waits) {
      if constexpr (std::is_invocable_v<Function, cl_command_queue, Arguments..., int, cl_event *, cl_event *>)
        return Enqueue(Target, Values..., Count, Waits, nullptr);
      else
        return codeOf(Enqueue, Target, Values..., Count, Waits, nullptr);
    };
  }

  /// Each blocks if it can, and is valid in this rig's queue.
  std::map<std::string, Command> commandsOnMemory() {
    const size_t *At = Origin.data(), *Size = Region.data();
    return {{"read", command(clEnqueueReadBuffer, Buffer, CL_TRUE, 0, 4, Host)},
            {"write", command(clEnqueueWriteBuffer, Buffer, CL_TRUE, 0, 4, Host)},
            {"read rect", command(clEnqueueReadBufferRect, Buffer, CL_TRUE, At, At, Size, 0, 0, 0, 0, Host)},
            {"write rect", command(clEnqueueWriteBufferRect, Buffer, CL_TRUE, At, At, Size, 0, 0, 0, 0, Host)},
            {"read image", command(clEnqueueReadImage, Image, CL_TRUE, At, Size, 0, 0, Host)},
            {"write image", command(clEnqueueWriteImage, Image, CL_TRUE, At, Size, 0, 0, Host)},
            {"map", command(clEnqueueMapBuffer, Buffer, CL_TRUE, CL_MAP_READ, 0, 4)},
            {"map image", command(clEnqueueMapImage, Image, CL_TRUE, CL_MAP_READ, At, Size, Host, nullptr)},
            {"copy", command(clEnqueueCopyBuffer, Buffer, Buffer, 0, 4, 4)},
            {"copy rect", command(clEnqueueCopyBufferRect, Buffer, upload(std::vector{1}), At, At, Size, 0, 0, 0, 0)},
            {"copy image", command(clEnqueueCopyImage, Image, image(Rgba8, Square), At, At, Size)},
            {"copy to image", command(clEnqueueCopyBufferToImage, Buffer, Image, 0, At, Size)},
            {"copy to buffer", command(clEnqueueCopyImageToBuffer, Image, Buffer, At, Size, 0)},
            {"fill", command(clEnqueueFillBuffer, Buffer, Host, 4, 0, 4)},
            {"fill image", command(clEnqueueFillImage, Image, Host, At, Size)},
            {"migrate", command(clEnqueueMigrateMemObjects, 1, &Buffer, 0)}};
  }

  cl_int mapForWriting(cl_mem Memory, size_t Offset, size_t Size) const {
    return codeOf(clEnqueueMapBuffer, Queue, Memory, CL_TRUE, CL_MAP_WRITE, Offset, Size, 0, nullptr, nullptr);
  }
  cl_int mapForWriting(Triple At, Triple Size) {
    return codeOf(clEnqueueMapImage, Queue, Image, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, At.data(), Size.data(),
                  Host, nullptr, 0, nullptr, nullptr);
  }

  static constexpr cl_image_desc Square{CL_MEM_OBJECT_IMAGE2D, 4, 4};
  static constexpr Triple Origin{}, Region{1, 1, 1};
  size_t Host[2] = {};
  cl_mem Buffer = upload(std::vector<int>(64)), Image = image(Rgba8, Square);
  Rig Other;
};

TEST_F(ErrorCodes, EveryCommandChecksItsQueueAndWaitList) {
  cl_event Foreign = Other.make(clCreateUserEvent, Other.Context), Failed = make(clCreateUserEvent, Context);
  check(clSetUserEventStatus(Failed, -1));
  for (const auto &[Name, Enqueue] : commandsOnMemory()) {
    SCOPED_TRACE(Name);
    EXPECT_EQ(Enqueue(reinterpret_cast<cl_command_queue>(Context), 0, nullptr), CL_INVALID_COMMAND_QUEUE);
    EXPECT_EQ(Enqueue(Other.Queue, 0, nullptr), CL_INVALID_CONTEXT);
    EXPECT_EQ(Enqueue(Queue, 1, &Foreign), CL_INVALID_CONTEXT);
    EXPECT_EQ(Enqueue(Queue, 1, nullptr), CL_INVALID_EVENT_WAIT_LIST);
    const bool Blocks = Name.starts_with("read") || Name.starts_with("write") || Name.starts_with("map");
    EXPECT_EQ(Enqueue(Queue, 1, &Failed), Blocks ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS);
    EXPECT_EQ(Enqueue(Queue, 0, nullptr), CL_SUCCESS);
    check(clFinish(Queue));
  }
  EXPECT_EQ(info<cl_uint>(clGetMemObjectInfo, Buffer, CL_MEM_MAP_COUNT), 1U);
}

TEST_F(ErrorCodes, EachKindOfObjectRefusesAnotherKindAndAnUnknownQuery) {
  const auto Expect = [&]<class Handle>(Handle Valid, auto Retain, auto Release, auto Query, cl_int Invalid) {
    const auto Wrong = reinterpret_cast<Handle>(Platform);
    EXPECT_EQ(Retain(Wrong), Invalid);
    EXPECT_EQ(Release(Wrong), Invalid);
    EXPECT_EQ(Query(Wrong, 0, 0, nullptr, Host), Invalid);
    EXPECT_EQ(Query(Valid, 0, 0, nullptr, Host), CL_INVALID_VALUE) << Invalid;
    check(Retain(Valid));
    check(Release(Valid));
  };
  Expect(Device, clRetainDevice, clReleaseDevice, clGetDeviceInfo, CL_INVALID_DEVICE);
  Expect(Context, clRetainContext, clReleaseContext, clGetContextInfo, CL_INVALID_CONTEXT);
  Expect(Queue, clRetainCommandQueue, clReleaseCommandQueue, clGetCommandQueueInfo, CL_INVALID_COMMAND_QUEUE);
  Expect(Buffer, clRetainMemObject, clReleaseMemObject, clGetMemObjectInfo, CL_INVALID_MEM_OBJECT);
  Expect(make(clCreateSamplerWithProperties, Context, nullptr), clRetainSampler, clReleaseSampler, clGetSamplerInfo,
         CL_INVALID_SAMPLER);
  Expect(fromSource(TakesObjects), clRetainProgram, clReleaseProgram, clGetProgramInfo, CL_INVALID_PROGRAM);
  Expect(kernel(TakesObjects), clRetainKernel, clReleaseKernel, clGetKernelInfo, CL_INVALID_KERNEL);
  Expect(make(clCreateUserEvent, Context), clRetainEvent, clReleaseEvent, clGetEventInfo, CL_INVALID_EVENT);
  EXPECT_EQ(clUnloadPlatformCompiler(reinterpret_cast<cl_platform_id>(Device)), CL_INVALID_PLATFORM);
}

TEST_F(ErrorCodes, ArgumentsMustBeOfTheKernelsContextAndOfTheRightKind) {
  const auto Set = [](cl_kernel Kernel, cl_uint Index, const void *Handle) {
    return clSetKernelArg(Kernel, Index, sizeof Handle, static_cast<const void *>(&Handle));
  };
  cl_kernel Own = kernel(TakesObjects), Foreign = Other.kernel(TakesObjects);
  EXPECT_EQ(Set(Foreign, 0, Buffer), CL_INVALID_CONTEXT);
  EXPECT_EQ(Set(Foreign, 1, Image), CL_INVALID_CONTEXT);
  EXPECT_EQ(Set(Foreign, 2, make(clCreateSamplerWithProperties, Context, nullptr)), CL_INVALID_CONTEXT);
  EXPECT_EQ(Set(Own, 0, Image), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(Set(Own, 1, Buffer), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(Set(Own, 1, image(Rgba8, Square, CL_MEM_WRITE_ONLY)), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(Set(Own, 2, Buffer), CL_INVALID_SAMPLER);
  EXPECT_EQ(launch(Foreign, {1}), CL_INVALID_CONTEXT);
}

TEST_F(ErrorCodes, CompilingAndLinkingCheckContextsAndOptions) {
  cl_program Own = fromSource(TakesObjects), Foreign = Other.fromSource("int f(void);");
  const char *Name = "f.h";
  EXPECT_EQ(clCompileProgram(Own, 0, nullptr, "", 1, &Foreign, &Name, nullptr, nullptr), CL_INVALID_CONTEXT);
  EXPECT_EQ(clCompileProgram(Own, 0, nullptr, "-create-library", 0, nullptr, nullptr, nullptr, nullptr),
            CL_INVALID_COMPILER_OPTIONS);
  check(clCompileProgram(Own, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
  EXPECT_EQ(codeOf(clLinkProgram, Other.Context, 0, nullptr, "", 1, &Own, nullptr, nullptr), CL_INVALID_CONTEXT);
  EXPECT_EQ(codeOf(clLinkProgram, Context, 0, nullptr, "-no-such-option", 1, &Own, nullptr, nullptr),
            CL_INVALID_LINKER_OPTIONS);
}

TEST_F(ErrorCodes, MapsOfABufferForWritingMustNotOverlap) {
  const cl_buffer_region UpperHalf{128, 128};
  cl_mem Upper = clCreateSubBuffer(Buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &UpperHalf, nullptr);
  void *Middle = clEnqueueMapBuffer(Queue, Buffer, CL_TRUE, CL_MAP_WRITE, 64, 68, 0, nullptr, nullptr, nullptr);
  EXPECT_EQ(mapForWriting(Buffer, 0, 65), CL_INVALID_OPERATION);
  EXPECT_EQ(mapForWriting(Upper, 3, 1), CL_INVALID_OPERATION);
  EXPECT_EQ(mapForWriting(Buffer, 0, 64), CL_SUCCESS);
  EXPECT_EQ(mapForWriting(Buffer, 0, 64), CL_SUCCESS) << "the very same region";
  check(clEnqueueUnmapMemObject(Queue, Buffer, Middle, 0, nullptr, nullptr));
  EXPECT_EQ(mapForWriting(Upper, 3, 1), CL_SUCCESS);
  EXPECT_EQ(mapForWriting(Buffer, 64, 192), CL_INVALID_OPERATION);
  check(clFinish(Queue));
  check(clReleaseMemObject(Upper));
  EXPECT_EQ(mapForWriting(Buffer, 64, 192), CL_SUCCESS);
}

TEST_F(ErrorCodes, MapsOfAnImageForWritingMayInterleaveButNotOverlap) {
  EXPECT_EQ(mapForWriting({0, 0, 0}, {2, 4, 1}), CL_SUCCESS);
  EXPECT_EQ(mapForWriting({2, 1, 0}, {2, 2, 1}), CL_SUCCESS);
  EXPECT_EQ(mapForWriting({1, 3, 0}, {3, 1, 1}), CL_INVALID_OPERATION);
}

} // namespace
} // namespace weft::test
