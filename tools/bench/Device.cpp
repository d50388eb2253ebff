// The drivers to compare may have only OpenCL 1.2.
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include "Device.h"

#include "weft/api/Extensions.h"

#include <stdexcept>

namespace weft::bench {
namespace {

void check(cl_int Status, std::string_view Action) {
  if (Status != CL_SUCCESS)
    throw std::runtime_error("OpenCL error " + std::to_string(Status) + " while " + std::string(Action));
}

/// Calls a function whose last parameter receives its status, and owns what it returns.
template <typename Create, typename Release, typename... Ts>
auto create(std::string_view Action, Create Constructor, Release Destructor, Ts... Arguments) {
  cl_int Status = CL_SUCCESS;
  auto *Object = Constructor(Arguments..., &Status);
  check(Status, Action);
  return std::shared_ptr<std::remove_pointer_t<decltype(Object)>>(Object, Destructor);
}

template <typename Query, typename... Ts> std::string queryText(Query Function, Ts... Arguments) {
  size_t Size = 0;
  check(Function(Arguments..., 0, nullptr, &Size), "asking for a text's size");
  std::string Text(Size, '\0');
  check(Function(Arguments..., Size, Text.data(), nullptr), "asking for a text");
  return Text.substr(0, Text.find('\0'));
}

size_t imageExtent(const Memory &Image, cl_image_info Name) {
  size_t Extent = 0;
  check(clGetImageInfo(Image.get(), Name, sizeof Extent, &Extent, nullptr), "asking for an image's size");
  return Extent;
}

} // namespace

Launch::Launch(cl_command_queue Queue, const Program &Code, const char *Name, Range Global, Range Local)
    : Queue(Queue), Kernel(create("creating a kernel", clCreateKernel, clReleaseKernel, Code.get(), Name)),
      Global(std::move(Global)), Local(std::move(Local)) {}

void Launch::set(cl_uint Index, const Memory &Object) {
  cl_mem Handle = Object.get();
  setBytes(Index, sizeof(cl_mem), static_cast<const void *>(&Handle));
  if (Retained.size() <= Index)
    Retained.resize(Index + 1);
  Retained[Index] = Object;
}

void Launch::setBytes(cl_uint Index, size_t Size, const void *Value) {
  check(clSetKernelArg(Kernel.get(), Index, Size, Value), "setting an argument");
}

void Launch::operator()() const {
  check(clEnqueueNDRangeKernel(Queue, Kernel.get(), Global.size(), nullptr, Global.data(),
                               Local.empty() ? nullptr : Local.data(), 0, nullptr, nullptr),
        "launching a kernel");
}

std::function<void()> Launch::repeated(int Count) const {
  cl_device_id Id = nullptr;
  cl_platform_id Platform = nullptr;
  check(clGetCommandQueueInfo(Queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), static_cast<void *>(&Id), nullptr),
        "asking for the device");
  check(clGetDeviceInfo(Id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), static_cast<void *>(&Platform), nullptr),
        "asking for the platform");
  if (queryText(clGetDeviceInfo, Id, CL_DEVICE_EXTENSIONS).find("cl_khr_command_buffer") == std::string::npos)
    return [Count, Once = *this] {
      for (int I = 0; I < Count; ++I)
        Once();
    };

  // These calls are the same in every revision of the extension.
#define FIND(NAME) reinterpret_cast<decltype(&api::NAME)>(clGetExtensionFunctionAddressForPlatform(Platform, #NAME))
  const auto Recorded = create("creating a command buffer", FIND(clCreateCommandBufferKHR),
                               FIND(clReleaseCommandBufferKHR), 1, &Queue, nullptr);
  for (int I = 0; I < Count; ++I)
    check(FIND(clCommandNDRangeKernelKHR)(Recorded.get(), nullptr, nullptr, Kernel.get(), Global.size(), nullptr,
                                          Global.data(), Local.empty() ? nullptr : Local.data(), 0, nullptr, nullptr,
                                          nullptr),
          "recording a launch");
  check(FIND(clFinalizeCommandBufferKHR)(Recorded.get()), "finalizing a command buffer");
  return [Recorded, Replay = FIND(clEnqueueCommandBufferKHR)] {
    check(Replay(0, nullptr, Recorded.get(), 0, nullptr, nullptr), "replaying a command buffer");
  };
#undef FIND
}

Device::Device() {
  cl_platform_id Platform = nullptr;
  check(clGetPlatformIDs(1, &Platform, nullptr), "looking for a platform");
  check(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Id, nullptr), "looking for a device");
  Context = create("creating a context", clCreateContext, clReleaseContext, nullptr, 1, &Id, nullptr, nullptr);
  Queue = create("creating a queue", clCreateCommandQueue, clReleaseCommandQueue, Context.get(), Id, 0);
}

std::string Device::describe() const {
  return queryText(clGetDeviceInfo, Id, CL_DEVICE_NAME) + ", driver " +
         queryText(clGetDeviceInfo, Id, CL_DRIVER_VERSION);
}

Program Device::build(std::string_view Source) const {
  const char *Text = Source.data();
  const size_t Size = Source.size();
  Program Code =
      create("creating a program", clCreateProgramWithSource, clReleaseProgram, Context.get(), 1, &Text, &Size);
  if (const cl_int Status = clBuildProgram(Code.get(), 1, &Id, "", nullptr, nullptr))
    check(Status, "building: " + queryText(clGetProgramBuildInfo, Code.get(), Id, CL_PROGRAM_BUILD_LOG));
  return Code;
}

Memory Device::createBuffer(size_t Bytes, const void *Data) const {
  return create("creating a buffer", clCreateBuffer, clReleaseMemObject, Context.get(), CL_MEM_COPY_HOST_PTR, Bytes,
                const_cast<void *>(Data));
}

Memory Device::createImage(cl_image_format Format, size_t Width, size_t Height, const void *Pixels) const {
  const cl_image_desc Shape{CL_MEM_OBJECT_IMAGE2D, Width, Height};
  return create("creating an image", clCreateImage, clReleaseMemObject, Context.get(),
                Pixels ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_WRITE_ONLY, &Format, &Shape,
                const_cast<void *>(Pixels));
}

void Device::read(const Memory &Object, size_t Bytes, void *Data) const {
  cl_mem_object_type Type = 0;
  check(clGetMemObjectInfo(Object.get(), CL_MEM_TYPE, sizeof Type, &Type, nullptr), "asking for an object's type");
  if (Type == CL_MEM_OBJECT_BUFFER)
    return check(clEnqueueReadBuffer(Queue.get(), Object.get(), CL_TRUE, 0, Bytes, Data, 0, nullptr, nullptr),
                 "reading a buffer");
  const size_t Origin[3] = {};
  const size_t Region[3] = {imageExtent(Object, CL_IMAGE_WIDTH), imageExtent(Object, CL_IMAGE_HEIGHT), 1};
  check(clEnqueueReadImage(Queue.get(), Object.get(), CL_TRUE, Origin, Region, 0, 0, Data, 0, nullptr, nullptr),
        "reading an image");
}

void Device::clear(const Memory &Buffer, size_t Words) const {
  const cl_uint Zero = 0;
  check(clEnqueueFillBuffer(Queue.get(), Buffer.get(), &Zero, sizeof Zero, 0, Words * sizeof Zero, 0, nullptr, nullptr),
        "filling a buffer");
}

void Device::copy(const Memory &From, const Memory &To, size_t Bytes) const {
  check(clEnqueueCopyBuffer(Queue.get(), From.get(), To.get(), 0, 0, Bytes, 0, nullptr, nullptr), "copying a buffer");
}

void Device::finish() const { check(clFinish(Queue.get()), "waiting for the queue"); }

} // namespace weft::bench
