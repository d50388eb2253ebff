#include "Rig.h"

#include <cstdlib>
#include <stdexcept>

namespace weft::test {
namespace {

[[noreturn]] void runAndExit(const std::vector<std::string> &Settings, const std::function<void()> &Body) {
  for (const std::string &Setting : Settings) {
    const size_t Equals = Setting.find('=');
    setenv(Setting.substr(0, Equals).c_str(), Setting.c_str() + Equals + 1, 1);
  }
  Body();
  // Such a process prints no failures by itself.
  const testing::TestResult &Result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int Part = 0; Part < Result.total_part_count(); ++Part)
    std::cerr << Result.GetTestPartResult(Part) << '\n';
  std::exit(Result.Failed() ? 1 : 0);
}

} // namespace

void check(cl_int Code, const char *File, int Line) {
  if (Code != CL_SUCCESS)
    throw std::runtime_error(std::string(File) + ':' + std::to_string(Line) + ": error " + std::to_string(Code));
}

Rig::Rig() {
  check(clGetPlatformIDs(1, &Platform, nullptr));
  if (infoText(clGetPlatformInfo, Platform, CL_PLATFORM_NAME) != "Weft")
    throw std::runtime_error("the platform is not Weft");
  check(clGetDeviceIDs(Platform, CL_DEVICE_TYPE_ALL, 1, &Device, nullptr));
  Context = make(clCreateContext, nullptr, 1, &Device, nullptr, nullptr);
  Queue = newQueue();
}

Rig::~Rig() {
  for (; !Releases.empty(); Releases.pop_back())
    Releases.back()();
}

cl_command_queue Rig::newQueue(cl_command_queue_properties Bits) {
  return make(clCreateCommandQueue, Context, Device, Bits);
}

cl_program Rig::fromSource(const std::string &Source) {
  const char *Text = Source.c_str();
  return make(clCreateProgramWithSource, Context, 1, &Text, nullptr);
}

cl_program Rig::build(const std::string &Source, const std::string &Options) {
  cl_program Program = fromSource(Source);
  if (clBuildProgram(Program, 0, nullptr, Options.c_str(), nullptr, nullptr) != CL_SUCCESS)
    throw std::runtime_error("the build failed:\n" + buildLog(Program));
  return Program;
}

cl_kernel Rig::kernel(const std::string &Source, const std::string &Options) {
  return make(clCreateKernel, build(Source, Options), "k");
}

std::string Rig::buildLog(cl_program Program) const {
  return infoText(clGetProgramBuildInfo, Program, Device, CL_PROGRAM_BUILD_LOG);
}

cl_int Rig::launch(cl_kernel Kernel, const std::vector<size_t> &Global, const std::vector<size_t> &Local,
                   const std::vector<size_t> &Offset) const {
  return clEnqueueNDRangeKernel(Queue, Kernel, Global.size(), Offset.empty() ? nullptr : Offset.data(), Global.data(),
                                Local.empty() ? nullptr : Local.data(), 0, nullptr, nullptr);
}

void *Rig::extensionFunction(const char *Name) const {
  void *Address = clGetExtensionFunctionAddressForPlatform(Platform, Name);
  if (!Address)
    throw std::runtime_error(std::string(Name) + " is missing");
  return Address;
}

void inOwnProcess(const std::vector<std::string> &Settings, const std::function<void()> &Body,
                  const std::string &Errors, int Status) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(runAndExit(Settings, Body), testing::ExitedWithCode(Status), Errors);
}

} // namespace weft::test
