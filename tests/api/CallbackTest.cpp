// Callbacks that cause further callbacks.
#include "Rig.h"

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace weft::test {
namespace {

class CallbackTest : public ApiTest {
protected:
  static CallbackTest &self(void *Test) { return *static_cast<CallbackTest *>(Test); }

  /// Counts one link of a chain, and says whether another should follow.
  bool advance() {
    const auto Here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    thread_local uintptr_t Highest = 0;
    Highest = std::max(Highest, Here);
    Deepest = std::max(Deepest, Highest - Here);
    const bool More = --Left > 0;
    Left.notify_all();
    return More;
  }

  void expectWholeShallowChain() {
    for (int Seen = 0; (Seen = Left) != 0;)
      Left.wait(Seen);
    check(clFinish(Queue));
    EXPECT_LT(Deepest, 64U << 10);
  }

  static void writeNext(cl_event Previous, cl_int, void *Test) {
    if (Previous)
      clReleaseEvent(Previous);
    if (!self(Test).advance())
      return;
    static constexpr int Value = 5;
    cl_event Written = nullptr;
    check(clEnqueueWriteBuffer(self(Test).Queue, self(Test).Target, CL_FALSE, 0, 4, &Value, 0, nullptr, &Written));
    check(clSetEventCallback(Written, CL_COMPLETE, writeNext, Test));
  }

  static void releaseNext(cl_mem, void *Test) {
    if (!self(Test).advance())
      return;
    cl_mem Next = clCreateBuffer(self(Test).Context, 0, 4, nullptr, nullptr);
    check(clSetMemObjectDestructorCallback(Next, releaseNext, Test));
    check(clReleaseMemObject(Next));
  }

  static void buildAgain(cl_program Program, void *Test) {
    if (self(Test).advance())
      check(clBuildProgram(Program, 0, nullptr, "", buildAgain, Test));
  }

  cl_mem Target = upload(std::vector{0});
  std::atomic<int> Left{100000};
  uintptr_t Deepest = 0;
};

TEST_F(CallbackTest, EachWriteMayEnqueueTheNext) {
  writeNext(nullptr, CL_COMPLETE, this);
  expectWholeShallowChain();
  EXPECT_EQ(download<int>(Target)[0], 5);
}

TEST_F(CallbackTest, EachDestructorMayReleaseTheNext) {
  releaseNext(nullptr, this);
  expectWholeShallowChain();
}

TEST_F(CallbackTest, EachBuildMayStartTheNext) {
  Left = 1000;
  buildAgain(fromSource("kernel void k() {}"), this);
  expectWholeShallowChain();
}

TEST_F(CallbackTest, ErrorCallbackIsNotToldOfItsOwnErrors) {
  struct Record {
    cl_context Context = nullptr;
    int Calls = 0;
  } Seen;
  const auto FailToo = [](const char *, const void *, size_t, void *Data) {
    ++static_cast<Record *>(Data)->Calls;
    clCreateBuffer(static_cast<Record *>(Data)->Context, 0, 0, nullptr, nullptr);
  };
  Seen.Context = make(clCreateContext, nullptr, 1, &Device, +FailToo, &Seen);
  EXPECT_EQ(codeOf(clCreateBuffer, Seen.Context, 0, 0, nullptr), CL_INVALID_BUFFER_SIZE);
  EXPECT_EQ(Seen.Calls, 1);
}

TEST_F(CallbackTest, ProgramWithoutDestructorsCallsBackWhenItGoes) {
  const char *Source = "kernel void k() {}";
  cl_program Program = clCreateProgramWithSource(Context, 1, &Source, nullptr, nullptr);
  int Digits = 0;
  check(clSetProgramReleaseCallback(Program, [](cl_program, void *Sum) { *static_cast<int *>(Sum) *= 10; }, &Digits));
  check(clBuildProgram(Program, 0, nullptr, "", nullptr, nullptr));
  check(clSetProgramReleaseCallback(Program, [](cl_program, void *Sum) { *static_cast<int *>(Sum) += 2; }, &Digits));
  EXPECT_EQ(clSetProgramReleaseCallback(Program, nullptr, nullptr), CL_INVALID_VALUE);
  check(clBuildProgram(Program, 0, nullptr, "", nullptr, nullptr));
  cl_kernel Kernel = clCreateKernel(Program, "k", nullptr);
  check(clReleaseProgram(Program));
  EXPECT_EQ(Digits, 0);
  check(clReleaseKernel(Kernel));
  EXPECT_EQ(Digits, 20);
}

} // namespace
} // namespace weft::test
