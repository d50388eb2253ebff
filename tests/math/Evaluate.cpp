#include "Evaluate.h"

#include <CL/cl.h>
#include <gtest/gtest.h>

#include <memory>
#include <stdexcept>

namespace weft::test {
namespace {

void require(cl_int Status) {
  if (Status != CL_SUCCESS)
    throw std::runtime_error("OpenCL error " + std::to_string(Status));
}

struct Device {
  cl_device_id Id;
  cl_context Context;
  cl_command_queue Queue;

  Device() {
    cl_platform_id Platform;
    require(clGetPlatformIDs(1, &Platform, nullptr));
    char Name[256];
    require(clGetPlatformInfo(Platform, CL_PLATFORM_NAME, sizeof(Name), Name, nullptr));
    if (Name != std::string("Weft"))
      throw std::runtime_error(std::string("the platform is ") + Name);
    require(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Id, nullptr));
    Context = clCreateContext(nullptr, 1, &Id, nullptr, nullptr, nullptr);
    Queue = clCreateCommandQueueWithProperties(Context, Id, nullptr, nullptr);
  }
};

template <typename Object> using Owned = std::unique_ptr<Object, cl_int (*)(Object *)>;

Owned<_cl_kernel> buildKernel(const Device &Weft, const std::string &Source, const std::string &Options) {
  const char *Parts[] = {"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                         "#define vload(I, P) (P)[I]\n"
                         "#define vstore(V, I, P) (P)[I] = (V)\n",
                         Source.c_str()};
  const Owned<_cl_program> Program(clCreateProgramWithSource(Weft.Context, 2, Parts, nullptr, nullptr),
                                   clReleaseProgram);
  if (clBuildProgram(Program.get(), 0, nullptr, Options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    std::vector<char> Log(1 << 20);
    clGetProgramBuildInfo(Program.get(), Weft.Id, CL_PROGRAM_BUILD_LOG, Log.size(), Log.data(), nullptr);
    throw std::runtime_error(Source + Log.data());
  }
  return {clCreateKernel(Program.get(), "test", nullptr), clReleaseKernel};
}

} // namespace

void runKernel(const std::string &Source, const std::string &Options, std::vector<Column> &Buffers, size_t WorkItems) {
  static const Device Weft;
  const Owned<_cl_kernel> Kernel = buildKernel(Weft, Source, Options);
  std::vector<Owned<_cl_mem>> Objects;
  for (const Column &Buffer : Buffers) {
    std::vector<std::byte> Memory = Buffer.ElementType.encode(Buffer.Values);
    cl_mem Object = clCreateBuffer(Weft.Context, CL_MEM_COPY_HOST_PTR, Memory.size(), Memory.data(), nullptr);
    Objects.emplace_back(Object, clReleaseMemObject);
    require(clSetKernelArg(Kernel.get(), Objects.size() - 1, sizeof(cl_mem), static_cast<const void *>(&Object)));
  }
  require(clEnqueueNDRangeKernel(Weft.Queue, Kernel.get(), 1, nullptr, &WorkItems, nullptr, 0, nullptr, nullptr));
  for (size_t I = 0; I < Buffers.size(); ++I) {
    std::vector<std::byte> Memory(Buffers[I].Values.size() * Buffers[I].ElementType.Bytes);
    require(clEnqueueReadBuffer(Weft.Queue, Objects[I].get(), CL_TRUE, 0, Memory.size(), Memory.data(), 0, nullptr,
                                nullptr));
    Buffers[I].Values = Buffers[I].ElementType.decode(Memory);
  }
}

std::string sizeSuffix(size_t VectorSize) { return VectorSize == 1 ? "" : std::to_string(VectorSize); }

static std::string kernelFor(const Evaluation &Request, const std::vector<Column> &Arguments) {
  const std::string Size = sizeSuffix(Request.VectorSize);
  std::ostringstream Source;
  Source << "kernel void test(";
  for (size_t I = 0; I < Arguments.size(); ++I)
    Source << "global " << Arguments[I].ElementType.name() << " *in" << I << ", ";
  Source << "global " << Request.ResultType.name() << " *out) {\n  size_t i = get_global_id(0);\n";
  Source << "  " << Arguments[0].ElementType.name() << Size << " second;\n  int" << Size << " count;\n";
  for (size_t I = 0; I < Arguments.size(); ++I)
    Source << "  " << Arguments[I].ElementType.name() << Size << " " << "xyz"[I] << " = vload" << Size << "(i, in" << I
           << ");\n";
  for (size_t I = 0; I < Request.Expressions.size(); ++I)
    Source << "  vstore" << Size << "((" << Request.Expressions[I] << "), " << I
           << " * get_global_size(0) + i, out);\n";
  Source << "}\n";
  return Source.str();
}

std::vector<Numbers> evaluate(const Evaluation &Request, const std::vector<Column> &Arguments) {
  const size_t Rows = Arguments[0].Values.size();
  std::vector<Column> Buffers = Arguments;
  Buffers.push_back({Request.ResultType, Numbers(Rows * Request.Expressions.size(), 77)});
  runKernel(kernelFor(Request, Arguments), Request.Options, Buffers, Rows / Request.VectorSize);

  std::vector<Numbers> Results;
  const Numbers &All = Buffers.back().Values;
  for (size_t First = 0; First < All.size(); First += Rows)
    Results.emplace_back(&All[First], &All[First] + Rows);
  return Results;
}

void expectIdentical(const Numbers &Actual, const Numbers &Expected, const std::vector<Column> &Arguments) {
  ASSERT_EQ(Actual.size(), Expected.size());
  for (size_t Row = 0; Row < Actual.size(); ++Row)
    ASSERT_TRUE(identical(Actual[Row], Expected[Row]))
        << "got " << show(Actual[Row]) << " and not " << show(Expected[Row]) << " for "
        << showArguments(Arguments, Row);
}

} // namespace weft::test
