// Programs, and the kernel objects that come from them.
#include "Rig.h"

namespace weft::test {
namespace {

constexpr char StoresValue[] = "kernel void k(global int *x) { *x = VALUE; }";

class ProgramTest : public ApiTest {
protected:
  int resultOf(cl_kernel Kernel) {
    cl_mem Out = upload(std::vector{0});
    setArguments(Kernel, Out);
    check(launch(Kernel, {1}));
    return download<int>(Out)[0];
  }
  int resultOf(cl_program Program) { return resultOf(make(clCreateKernel, Program, "k")); }

  cl_program compile(const std::string &Source) {
    cl_program Program = fromSource(Source);
    check(clCompileProgram(Program, 0, nullptr, nullptr, 0, nullptr, nullptr, nullptr, nullptr));
    return Program;
  }
  cl_program link(std::vector<cl_program> Inputs, const char *Options = nullptr) {
    return make(clLinkProgram, Context, 0, nullptr, Options, Inputs.size(), Inputs.data(), nullptr, nullptr);
  }

  static std::vector<cl_uchar> binaryOf(cl_program Program) {
    std::vector<cl_uchar> Bytes(info<size_t>(clGetProgramInfo, Program, CL_PROGRAM_BINARY_SIZES));
    cl_uchar *Target = Bytes.data();
    check(clGetProgramInfo(Program, CL_PROGRAM_BINARIES, sizeof(void *), static_cast<void *>(&Target), nullptr));
    return Bytes;
  }
  cl_program reload(cl_program Program) {
    const std::vector<cl_uchar> Bytes = binaryOf(Program);
    const cl_uchar *Start = Bytes.data();
    const size_t Size = Bytes.size();
    return make(clCreateProgramWithBinary, Context, 1, &Device, &Size, &Start, nullptr);
  }
  int buildInfo(cl_program Program, cl_program_build_info Name) const {
    return info<int>(clGetProgramBuildInfo, Program, Device, Name);
  }
};

TEST_F(ProgramTest, FailedBuildLeavesALogAndNoKernels) {
  cl_program Program = fromSource(StoresValue);
  EXPECT_EQ(buildInfo(Program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_NONE);
  EXPECT_EQ(clBuildProgram(Program, 0, nullptr, "-no-such-option", nullptr, nullptr), CL_INVALID_BUILD_OPTIONS);
  int Calls = 0;
  const auto Notify = [](cl_program, void *Count) { ++*static_cast<int *>(Count); };
  EXPECT_EQ(clBuildProgram(Program, 1, &Device, "", Notify, &Calls), CL_BUILD_PROGRAM_FAILURE);
  EXPECT_EQ(Calls, 1);
  EXPECT_EQ(buildInfo(Program, CL_PROGRAM_BUILD_STATUS), CL_BUILD_ERROR);
  EXPECT_NE(buildLog(Program).find("VALUE"), std::string::npos);
  EXPECT_EQ(codeOf(clCreateKernel, Program, "k"), CL_INVALID_PROGRAM_EXECUTABLE);
}

TEST_F(ProgramTest, RebuildsOnceItsKernelsAreGoneEvenWithALaunchPending) {
  cl_program Program = build(StoresValue, "-DVALUE=1");
  cl_kernel First = clCreateKernel(Program, "k", nullptr);
  cl_mem Out = upload(std::vector{0});
  cl_event Gate = make(clCreateUserEvent, Context);
  setArguments(First, Out);
  check(clEnqueueTask(Queue, First, 1, &Gate, nullptr));
  EXPECT_EQ(clBuildProgram(Program, 0, nullptr, "-DVALUE=2", nullptr, nullptr), CL_INVALID_OPERATION);
  check(clReleaseKernel(First));
  check(clBuildProgram(Program, 0, nullptr, "-DVALUE=2", nullptr, nullptr));
  check(clSetUserEventStatus(Gate, CL_COMPLETE));
  EXPECT_EQ(download<int>(Out)[0], 1);
  EXPECT_EQ(resultOf(Program), 2);
}

TEST_F(ProgramTest, BinaryRunsAgainAndADamagedOneIsRefused) {
  cl_program Original = build(StoresValue, "-DVALUE=1"), Copy = reload(Original);
  EXPECT_EQ(buildInfo(Copy, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_EXECUTABLE);
  EXPECT_EQ(codeOf(clCreateKernel, Copy, "k"), CL_INVALID_PROGRAM_EXECUTABLE);
  check(clBuildProgram(Copy, 0, nullptr, nullptr, nullptr, nullptr));
  EXPECT_EQ(resultOf(Copy), 1);

  std::vector<cl_uchar> Bytes = binaryOf(Original);
  Bytes[Bytes.size() / 2] ^= 1;
  const cl_uchar *Start = Bytes.data();
  const size_t Size = Bytes.size();
  cl_int Status = CL_SUCCESS;
  EXPECT_EQ(codeOf(clCreateProgramWithBinary, Context, 1, &Device, &Size, &Start, &Status), CL_INVALID_BINARY);
  EXPECT_EQ(Status, CL_INVALID_BINARY);
}

TEST_F(ProgramTest, CompilesWithHeadersAndLinksThroughALibrary) {
  cl_program Header = fromSource("int answer(void);");
  cl_program Main = fromSource("#include \"dir/a.h\"\nkernel void k(global int *x) { *x = answer(); }");
  const char *Name = "dir/a.h";
  check(clCompileProgram(Main, 0, nullptr, nullptr, 1, &Header, &Name, nullptr, nullptr));
  cl_program Library = link({compile("int answer(void) { return 42; }")}, "-create-library");
  EXPECT_EQ(buildInfo(Main, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
  EXPECT_EQ(buildInfo(Library, CL_PROGRAM_BINARY_TYPE), CL_PROGRAM_BINARY_TYPE_LIBRARY);
  EXPECT_EQ(resultOf(link({reload(Main), reload(Library)})), 42);

  cl_int Code = CL_SUCCESS;
  cl_program Failed = keep(clLinkProgram(Context, 0, nullptr, nullptr, 1, &Main, nullptr, nullptr, &Code));
  EXPECT_EQ(Code, CL_LINK_PROGRAM_FAILURE);
  EXPECT_NE(buildLog(Failed).find("answer"), std::string::npos);
  EXPECT_EQ(codeOf(clLinkProgram, Context, 0, nullptr, nullptr, 1, &Header, nullptr, nullptr), CL_INVALID_OPERATION);
}

TEST_F(ProgramTest, EachProgramHasItsOwnVariables) {
  const char *Source = "global int next = 5; kernel void k(global int *x) { *x = next++; }";
  cl_program First = build(Source, "-cl-std=CL3.0"), Second = build(Source, "-cl-std=CL3.0");
  EXPECT_EQ(resultOf(First), 5);
  EXPECT_EQ(resultOf(First), 6);
  EXPECT_EQ(resultOf(Second), 5);
}

TEST_F(ProgramTest, ListsItsKernels) {
  const std::string Long(5000, 'n');
  cl_program Program = build("kernel void a(void) {} kernel void " + Long + "(void) {}");
  EXPECT_EQ(infoText(clGetProgramInfo, Program, CL_PROGRAM_KERNEL_NAMES), "a;" + Long);
  cl_kernel Kernels[2] = {};
  EXPECT_EQ(clCreateKernelsInProgram(Program, 1, Kernels, nullptr), CL_INVALID_VALUE);
  check(clCreateKernelsInProgram(Program, 2, Kernels, nullptr));
  EXPECT_EQ(infoText(clGetKernelInfo, keep(Kernels[0]), CL_KERNEL_FUNCTION_NAME), "a");
  check(launch(keep(Kernels[1]), {1}));
  EXPECT_EQ(codeOf(clCreateKernel, Program, "b"), CL_INVALID_KERNEL_NAME);
}

TEST_F(ProgramTest, ArgumentsAreDescribedAndChecked) {
  cl_kernel Kernel =
      kernel("kernel void k(constant float4 *restrict in, local int *tile, long n) {}", "-cl-kernel-arg-info");
  EXPECT_EQ(infoText(clGetKernelArgInfo, Kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "float4*");
  EXPECT_EQ(infoText(clGetKernelArgInfo, Kernel, 1, CL_KERNEL_ARG_NAME), "tile");
  EXPECT_EQ(info<int>(clGetKernelArgInfo, Kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER), CL_KERNEL_ARG_ADDRESS_LOCAL);
  const cl_long Value = 0;
  EXPECT_EQ(clSetKernelArg(Kernel, 3, 8, &Value), CL_INVALID_ARG_INDEX);
  EXPECT_EQ(clSetKernelArg(Kernel, 2, 4, &Value), CL_INVALID_ARG_SIZE);
  EXPECT_EQ(clSetKernelArg(Kernel, 2, 8, nullptr), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(Kernel, 1, 8, &Value), CL_INVALID_ARG_VALUE);
  EXPECT_EQ(clSetKernelArg(Kernel, 0, 8, static_cast<const void *>(&Queue)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArgSVMPointer(Kernel, 2, &Value), CL_INVALID_ARG_VALUE);
  setArguments(Kernel, cl_mem{}, LocalBytes{100});
  EXPECT_EQ(info<cl_ulong>(clGetKernelWorkGroupInfo, Kernel, nullptr, CL_KERNEL_LOCAL_MEM_SIZE), 100U);
  EXPECT_EQ(launch(Kernel, {1}), CL_INVALID_KERNEL_ARGS);
}

TEST_F(ProgramTest, CloneTakesTheArgumentsAndThenGoesItsOwnWay) {
  cl_kernel Original = kernel("kernel void k(global int *x, int a) { *x = 10 * *x + a; }");
  cl_mem Out = upload(std::vector{0});
  setArguments(Original, Out, 1);
  cl_kernel Copy = make(clCloneKernel, Original);
  setArguments(Original, Out, 2);
  check(launch(Copy, {1}));
  check(launch(Original, {1}));
  EXPECT_EQ(download<int>(Out)[0], 12);
}

TEST_F(ProgramTest, OnlyKernelsFromSourceHaveAttributes) {
  const auto Compile = [&](const std::string &Name) {
    cl_program Object = fromSource("kernel __attribute__((reqd_work_group_size(2,1,1))) void " + Name + "() {}");
    check(clCompileProgram(Object, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
    return Object;
  };
  const auto Reload = [&](cl_program Program) {
    std::vector<unsigned char> Binary(info<size_t>(clGetProgramInfo, Program, CL_PROGRAM_BINARY_SIZES));
    const unsigned char *Bytes = Binary.data();
    const size_t Size = Binary.size();
    check(clGetProgramInfo(Program, CL_PROGRAM_BINARIES, sizeof Bytes, static_cast<void *>(&Bytes), nullptr));
    return make(clCreateProgramWithBinary, Context, 1, &Device, &Size, &Bytes, nullptr);
  };
  const auto AttributesOf = [&](cl_program Program, const char *Name) {
    return infoText(clGetKernelInfo, make(clCreateKernel, Program, Name), CL_KERNEL_ATTRIBUTES);
  };
  const cl_program Inputs[] = {Compile("given"), Reload(Compile("loaded"))};
  cl_program Linked = make(clLinkProgram, Context, 0, nullptr, "", 2, Inputs, nullptr, nullptr);
  EXPECT_EQ(AttributesOf(Linked, "given"), "reqd_work_group_size(2,1,1)");
  EXPECT_EQ(AttributesOf(Linked, "loaded"), "");
  cl_program Loaded = Reload(Linked);
  check(clBuildProgram(Loaded, 0, nullptr, "", nullptr, nullptr));
  EXPECT_EQ(AttributesOf(Loaded, "given"), "");
}

} // namespace
} // namespace weft::test
