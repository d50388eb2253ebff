#include "SelfTest.h"

#include "Failure.h"

#include <fmt/format.h>

#include <cmath>
#include <memory>

namespace weft::cli {
namespace {

/// Needs the compiler, a barrier and the math library. A source that reads the time is never cached.
constexpr char Source[] = R"(
  constant char built[] = __TIME__;
  kernel void mirror(global float *out) {
    local float tile[16];
    tile[get_local_id(0)] = atan((float)get_global_id(0));
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
  })";
constexpr size_t Items = 4096;

template <class T> auto owned(T *Handle, cl_int (*Release)(T *)) {
  return std::unique_ptr<T, cl_int (*)(T *)>(Handle, Release);
}

std::string buildLog(cl_program Program, cl_device_id Device) {
  char Log[1 << 16] = "";
  driverOf(Device).clGetProgramBuildInfo(Program, Device, CL_PROGRAM_BUILD_LOG, sizeof Log, Log, nullptr);
  return Log;
}

} // namespace

void runSelfTest(cl_device_id Device) {
  const cl_icd_dispatch &Cl = driverOf(Device);
  std::string Reason;
  const auto Check = [&](cl_int Status, const char *Step) {
    if (Status != CL_SUCCESS)
      throw Failure(fmt::format("{} failed with error {}: {}", Step, Status, Reason));
  };
  const auto Notify = [](const char *Text, const void *, size_t, void *Into) {
    *static_cast<std::string *>(Into) = Text;
  };

  cl_int Status = CL_SUCCESS;
  const auto Context = owned(Cl.clCreateContext(nullptr, 1, &Device, Notify, &Reason, &Status), Cl.clReleaseContext);
  Check(Status, "creating a context");
  const auto Queue = owned(Cl.clCreateCommandQueue(Context.get(), Device, 0, &Status), Cl.clReleaseCommandQueue);
  Check(Status, "creating a queue");
  const char *Text = Source;
  const auto Program =
      owned(Cl.clCreateProgramWithSource(Context.get(), 1, &Text, nullptr, &Status), Cl.clReleaseProgram);
  Check(Status, "creating a program");
  if (Cl.clBuildProgram(Program.get(), 1, &Device, "", nullptr, nullptr) != CL_SUCCESS)
    throw Failure("the build failed: " + buildLog(Program.get(), Device));
  const auto Kernel = owned(Cl.clCreateKernel(Program.get(), "mirror", &Status), Cl.clReleaseKernel);
  Check(Status, "creating a kernel");

  const size_t Group = deviceValue<size_t>(Device, CL_DEVICE_MAX_WORK_GROUP_SIZE) >= 16 ? 16 : 1;
  std::vector<float> Result(Items);
  const size_t Bytes = Items * sizeof(float);
  const auto Buffer = owned(Cl.clCreateBuffer(Context.get(), 0, Bytes, nullptr, &Status), Cl.clReleaseMemObject);
  Check(Status, "creating a buffer");
  cl_mem Out = Buffer.get();
  Check(Cl.clSetKernelArg(Kernel.get(), 0, sizeof(cl_mem), static_cast<void *>(&Out)), "setting an argument");
  Check(Cl.clEnqueueNDRangeKernel(Queue.get(), Kernel.get(), 1, nullptr, &Items, &Group, 0, nullptr, nullptr),
        "the launch");
  Check(Cl.clEnqueueReadBuffer(Queue.get(), Out, CL_TRUE, 0, Bytes, Result.data(), 0, nullptr, nullptr), "the read");
  for (size_t I = 0; I < Items; ++I)
    if (!(std::abs(Result[I] - std::atan(static_cast<double>(I ^ (Group - 1)))) < 1e-6))
      throw Failure(fmt::format("work-item {} gave the wrong result {}", I, Result[I]));
}

} // namespace weft::cli
