#include "Workbench.h"

#include "Failure.h"

#include <fmt/format.h>

namespace weft::cli {

Workbench::Workbench(cl_device_id Target)
    : Device(Target), Cl(driverOf(Target)), Context(nullptr, Cl.clReleaseContext),
      Queue(nullptr, Cl.clReleaseCommandQueue), Kernel(nullptr, Cl.clReleaseKernel) {
  const auto Notify = [](const char *Text, const void *, size_t, void *Into) {
    *static_cast<std::string *>(Into) = Text;
  };
  cl_int Status = CL_SUCCESS;
  Context.reset(Cl.clCreateContext(nullptr, 1, &Device, Notify, &Reason, &Status));
  check(Status, "creating a context");
  Queue.reset(Cl.clCreateCommandQueue(Context.get(), Device, 0, &Status));
  check(Status, "creating a queue");
}

void Workbench::check(cl_int Status, const char *Step) const {
  if (Status != CL_SUCCESS)
    throw Failure(fmt::format("{} failed with error {}: {}", Step, Status, Reason));
}

cl_int Workbench::tryBuild(const std::string &Source, const std::string &Options) {
  cl_int Status = CL_SUCCESS;
  const char *Text = Source.c_str();
  const Owned<cl_program> Program(Cl.clCreateProgramWithSource(Context.get(), 1, &Text, nullptr, &Status),
                                  Cl.clReleaseProgram);
  check(Status, "creating a program");
  Status = Cl.clBuildProgram(Program.get(), 1, &Device, Options.c_str(), nullptr, nullptr);
  Kernel.reset(Status == CL_SUCCESS ? Cl.clCreateKernel(Program.get(), "k", &Status) : nullptr);
  if (char Log[1 << 16] = ""; Status != CL_SUCCESS) {
    Cl.clGetProgramBuildInfo(Program.get(), Device, CL_PROGRAM_BUILD_LOG, sizeof Log, Log, nullptr);
    Reason = Log;
  }
  return Status;
}

void Workbench::build(const std::string &Source, const std::string &Options) {
  check(tryBuild(Source, Options), "the build");
}

std::vector<cl_int> Workbench::run(size_t Items, size_t Group, size_t Words) {
  std::vector<cl_int> Result(Words);
  const size_t Bytes = Words * sizeof(cl_int);
  cl_int Status = CL_SUCCESS;
  const Owned<cl_mem> Buffer(Cl.clCreateBuffer(Context.get(), CL_MEM_COPY_HOST_PTR, Bytes, Result.data(), &Status),
                             Cl.clReleaseMemObject);
  check(Status, "creating a buffer");
  cl_mem Memory = Buffer.get();
  cl_uint Arguments = 0;
  Cl.clGetKernelInfo(kernel(), CL_KERNEL_NUM_ARGS, sizeof Arguments, &Arguments, nullptr);
  for (cl_uint Index = 0; Index < Arguments; ++Index)
    check(Cl.clSetKernelArg(kernel(), Index, sizeof(cl_mem), static_cast<void *>(&Memory)), "setting an argument");
  check(Cl.clEnqueueNDRangeKernel(Queue.get(), kernel(), 1, nullptr, &Items, &Group, 0, nullptr, nullptr),
        "the launch");
  check(Cl.clEnqueueReadBuffer(Queue.get(), Memory, CL_TRUE, 0, Bytes, Result.data(), 0, nullptr, nullptr), "the read");
  return Result;
}

} // namespace weft::cli
