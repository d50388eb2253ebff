// A context and a queue on Weft, reached through the real loader.
#pragma once

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

namespace weft::test {

/// Ends the test, by an exception, unless the code is CL_SUCCESS.
void check(cl_int Code, const char *File = __builtin_FILE(), int Line = __builtin_LINE());

/// The code of a call that reports it through its last parameter: codeOf(clCreateBuffer, Context, 0, 0, nullptr).
template <class Function, class... Arguments> cl_int codeOf(Function Create, Arguments... Values) {
  cl_int Code = CL_SUCCESS;
  Create(Values..., &Code); // NOLINT(bugprone-multi-level-implicit-pointer-conversion): the API takes any data.
  return Code;
}

/// infoList<T>(clGetDeviceInfo, Device, CL_DEVICE_MAX_WORK_ITEM_SIZES)
template <class T, class Function, class... Arguments> std::vector<T> infoList(Function Query, Arguments... Values) {
  size_t Bytes = 0;
  check(Query(Values..., 0, nullptr, &Bytes));
  std::vector<T> Answer(Bytes / sizeof(T[1]));
  check(Query(Values..., Answer.size() * sizeof(T[1]), static_cast<void *>(Answer.data()), nullptr));
  return Answer;
}

template <class T, class Function, class... Arguments> T info(Function Query, Arguments... Values) {
  const std::vector<T> Answer = infoList<T>(Query, Values...);
  EXPECT_EQ(Answer.size(), 1U);
  return Answer.at(0);
}

template <class Function, class... Arguments> std::string infoText(Function Query, Arguments... Values) {
  return infoList<char>(Query, Values...).data();
}

/// Stands for that many bytes of local memory among a kernel's arguments.
struct LocalBytes {
  size_t Count;
};

/// Releases everything that it has made when it goes. Making one checks that the platform is Weft.
class Rig {
public:
  Rig();
  Rig(const Rig &) = delete;
  Rig &operator=(const Rig &) = delete;
  ~Rig();

  /// make(clCreateSampler, Context, ...) calls it, checks its code and keeps the result.
  template <class Function, class... Arguments> auto make(Function Create, Arguments... Values) {
    cl_int Code = CL_SUCCESS;
    auto Made = Create(Values..., &Code);
    check(Code);
    return keep(Made);
  }

  template <class Handle> Handle keep(Handle Made) {
    Releases.push_back([Made] { EXPECT_EQ(release(Made), CL_SUCCESS); });
    return Made;
  }

  cl_command_queue newQueue(cl_command_queue_properties Bits = 0);
  cl_program fromSource(const std::string &Source);
  cl_program build(const std::string &Source, const std::string &Options = "");
  /// The kernel named k.
  cl_kernel kernel(const std::string &Source, const std::string &Options = "");
  std::string buildLog(cl_program Program) const;

  template <class T> cl_mem upload(std::vector<T> Values, cl_mem_flags Flags = 0) {
    return make(clCreateBuffer, Context, Flags | CL_MEM_COPY_HOST_PTR, Values.size() * sizeof(T), Values.data());
  }

  template <class T> std::vector<T> download(cl_mem Buffer) const {
    std::vector<T> Values(info<size_t>(clGetMemObjectInfo, Buffer, CL_MEM_SIZE) / sizeof(T));
    check(
        clEnqueueReadBuffer(Queue, Buffer, CL_TRUE, 0, Values.size() * sizeof(T), Values.data(), 0, nullptr, nullptr));
    return Values;
  }

  template <class... Arguments> static void setArguments(cl_kernel Kernel, const Arguments &...Values) {
    cl_uint Index = 0;
    (setArgument(Kernel, Index++, Values), ...);
  }

  /// Enqueues the kernel, and returns the call's code.
  cl_int launch(cl_kernel Kernel, const std::vector<size_t> &Global, const std::vector<size_t> &Local = {},
                const std::vector<size_t> &Offset = {}) const;

  /// EXTENSION_FUNCTION(clMemFreeINTEL) uses this.
  void *extensionFunction(const char *Name) const;

  cl_platform_id Platform = nullptr;
  cl_device_id Device = nullptr;
  cl_context Context = nullptr;
  cl_command_queue Queue = nullptr;

private:
  static void setArgument(cl_kernel Kernel, cl_uint Index, LocalBytes Size) {
    check(clSetKernelArg(Kernel, Index, Size.Count, nullptr));
  }
  template <class T> static void setArgument(cl_kernel Kernel, cl_uint Index, const T &Value) {
    check(clSetKernelArg(Kernel, Index, sizeof(T[1]), static_cast<const void *>(&Value)));
  }

  static cl_int release(cl_device_id Handle) { return clReleaseDevice(Handle); }
  static cl_int release(cl_context Handle) { return clReleaseContext(Handle); }
  static cl_int release(cl_command_queue Handle) { return clReleaseCommandQueue(Handle); }
  static cl_int release(cl_mem Handle) { return clReleaseMemObject(Handle); }
  static cl_int release(cl_sampler Handle) { return clReleaseSampler(Handle); }
  static cl_int release(cl_program Handle) { return clReleaseProgram(Handle); }
  static cl_int release(cl_kernel Handle) { return clReleaseKernel(Handle); }
  static cl_int release(cl_event Handle) { return clReleaseEvent(Handle); }

  std::vector<std::function<void()>> Releases;
};

class ApiTest : public testing::Test, public Rig {};

#define EXTENSION_FUNCTION(NAME) reinterpret_cast<decltype(&::NAME)>(extensionFunction(#NAME))
/// For those of weft/api/Extensions.h.
#define NEWER_FUNCTION(NAME) reinterpret_cast<decltype(&api::NAME)>(extensionFunction(#NAME))

/// Runs Body in a fresh process with these NAME=VALUE settings. Its expectations must hold, and it must end with that
/// status and a standard error that matches the regular expression. Call it before anything else in a TEST.
void inOwnProcess(const std::vector<std::string> &Settings, const std::function<void()> &Body,
                  const std::string &Errors = "", int Status = 0);

} // namespace weft::test
