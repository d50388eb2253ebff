#include "Rig.h"

#include "weft/api/Extensions.h"

namespace weft::test {
namespace {

using Ints = std::vector<int>;

class CommandBufferTest : public ApiTest {
protected:
  ~CommandBufferTest() override {
    for (cl_command_buffer_khr Each : Made)
      EXPECT_EQ(NEWER_FUNCTION(clReleaseCommandBufferKHR)(Each), CL_SUCCESS);
  }

  cl_command_buffer_khr create(cl_bitfield Flags = 0) {
    const cl_properties Properties[] = {CL_COMMAND_BUFFER_FLAGS_KHR, Flags, 0};
    cl_int Code = CL_SUCCESS;
    Made.push_back(NEWER_FUNCTION(clCreateCommandBufferKHR)(1, &Queue, Properties, &Code));
    check(Code);
    return Made.back();
  }

  cl_int record(cl_command_buffer_khr Into, size_t Global, cl_mutable_command_khr *Handle = nullptr,
                const cl_properties *Properties = nullptr) {
    return NEWER_FUNCTION(clCommandNDRangeKernelKHR)(Into, nullptr, Properties, Step, 1, nullptr, &Global, nullptr, 0,
                                                     nullptr, nullptr, Handle);
  }

  cl_int finalize(cl_command_buffer_khr Buffer) { return NEWER_FUNCTION(clFinalizeCommandBufferKHR)(Buffer); }

  cl_int replay(cl_command_buffer_khr Buffer, cl_event After = nullptr) {
    return NEWER_FUNCTION(clEnqueueCommandBufferKHR)(0, nullptr, Buffer, After ? 1 : 0, After ? &After : nullptr,
                                                     nullptr);
  }

  cl_int update(cl_command_buffer_khr Buffer, const std::vector<api::DispatchUpdate> &Updates) {
    std::vector<const void *> Addresses;
    Addresses.reserve(Updates.size());
    for (const api::DispatchUpdate &Each : Updates)
      Addresses.push_back(&Each);
    const std::vector Types(Updates.size(), api::DispatchUpdateType);
    return NEWER_FUNCTION(clUpdateMutableCommandsKHR)(Buffer, Updates.size(), Types.data(), Addresses.data());
  }

  cl_uint stateOf(cl_command_buffer_khr Buffer) {
    return info<cl_uint>(NEWER_FUNCTION(clGetCommandBufferInfoKHR), Buffer, CL_COMMAND_BUFFER_STATE_KHR);
  }

  /// Appends a decimal digit, so that the result shows the order of the launches.
  cl_kernel Step =
      kernel("kernel void k(global int *v, int digit) { size_t i = get_global_id(0); v[i] = v[i] * 10 + digit; }");
  cl_mem Values = upload(Ints(4));
  std::vector<cl_command_buffer_khr> Made;
};

TEST_F(CommandBufferTest, ReplaysInOrderWithTheArgumentsThatItRecorded) {
  cl_command_buffer_khr Buffer = create();
  for (const int Digit : {1, 2, 3}) {
    setArguments(Step, Values, Digit);
    check(record(Buffer, Digit));
  }
  setArguments(Step, upload(Ints(4)), 9);
  check(finalize(Buffer));
  EXPECT_EQ(download<int>(Values), Ints(4));
  check(replay(Buffer));
  check(replay(Buffer));
  EXPECT_EQ(download<int>(Values), (Ints{123123, 2323, 33, 0}));
}

TEST_F(CommandBufferTest, RecordsFillsCopiesAndSyncPoints) {
  cl_command_buffer_khr Buffer = create();
  const int Seven = 7;
  cl_sync_point_khr Filled = 0;
  check(NEWER_FUNCTION(clCommandFillBufferKHR)(Buffer, nullptr, nullptr, Values, &Seven, 4, 0, 4, 0, nullptr, &Filled,
                                               nullptr));
  const auto CopyAfter = [&](cl_sync_point_khr Point, size_t Offset) {
    return NEWER_FUNCTION(clCommandCopyBufferKHR)(Buffer, nullptr, nullptr, Values, Values, 0, Offset, 4, 1, &Point,
                                                  nullptr, nullptr);
  };
  EXPECT_EQ(CopyAfter(Filled + 1, 8), CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
  EXPECT_EQ(CopyAfter(Filled, 16), CL_INVALID_VALUE);
  EXPECT_EQ(CopyAfter(Filled, 2), CL_MEM_COPY_OVERLAP);
  check(CopyAfter(Filled, 8));
  check(finalize(Buffer));
  check(replay(Buffer));
  EXPECT_EQ(download<int>(Values), (Ints{7, 0, 7, 0}));
}

TEST_F(CommandBufferTest, EachCallNeedsItsState) {
  cl_command_buffer_khr Buffer = create();
  EXPECT_EQ(record(Buffer, 1), CL_INVALID_KERNEL_ARGS);
  setArguments(Step, Values, 1);
  cl_mutable_command_khr Launch = nullptr;
  check(record(Buffer, 1, &Launch));
  EXPECT_EQ(replay(Buffer), CL_INVALID_OPERATION);
  check(finalize(Buffer));
  EXPECT_EQ(finalize(Buffer), CL_INVALID_OPERATION);
  EXPECT_EQ(record(Buffer, 1), CL_INVALID_OPERATION);
  EXPECT_EQ(update(Buffer, {{.Command = Launch}}), CL_INVALID_OPERATION);
  EXPECT_EQ(finalize(reinterpret_cast<cl_command_buffer_khr>(Queue)), CL_INVALID_COMMAND_BUFFER_KHR);
}

TEST_F(CommandBufferTest, UpdateLeavesPendingReplaysAsTheyWere) {
  cl_command_buffer_khr Buffer = create(CL_COMMAND_BUFFER_MUTABLE_KHR);
  setArguments(Step, Values, 1);
  cl_mutable_command_khr Launch = nullptr;
  check(record(Buffer, 2, &Launch));
  check(finalize(Buffer));
  cl_event Gate = make(clCreateUserEvent, Context);
  check(replay(Buffer, Gate));

  const int Five = 5;
  const size_t Offset = 1, Global = 3;
  const cl_mutable_dispatch_arg_khr Digit{1, sizeof Five, &Five};
  check(update(Buffer, {{.Command = Launch, .ArgumentCount = 1, .Arguments = &Digit, .Offset = &Offset},
                        {.Command = Launch, .Global = &Global}}));
  EXPECT_EQ(info<size_t>(NEWER_FUNCTION(clGetMutableCommandInfoKHR), Launch, CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR),
            3U);
  check(replay(Buffer));
  check(clSetUserEventStatus(Gate, CL_COMPLETE));
  EXPECT_EQ(download<int>(Values), (Ints{1, 15, 5, 5}));
}

TEST_F(CommandBufferTest, RefusedUpdateChangesNothing) {
  cl_command_buffer_khr Buffer = create(CL_COMMAND_BUFFER_MUTABLE_KHR);
  setArguments(Step, Values, 1);
  const cl_properties OnlySize[] = {CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, 0};
  cl_mutable_command_khr Launch = nullptr;
  check(record(Buffer, 1, &Launch, OnlySize));
  check(finalize(Buffer));
  const size_t Two = 2;
  const api::DispatchUpdate Good{.Command = Launch, .Global = &Two};
  EXPECT_EQ(update(Buffer, {Good, {.Command = Launch, .Offset = &Two}}), CL_INVALID_OPERATION);
  EXPECT_EQ(update(Buffer, {Good, {.Command = Launch, .Dimensions = 2}}), CL_INVALID_OPERATION);
  EXPECT_EQ(update(Buffer, {Good, {}}), CL_INVALID_MUTABLE_COMMAND_KHR);
  check(replay(Buffer));
  EXPECT_EQ(download<int>(Values), (Ints{1, 0, 0, 0}));
}

TEST_F(CommandBufferTest, ArgumentsMayComeAfterFinalizing) {
  cl_command_buffer_khr Buffer = create(CL_COMMAND_BUFFER_MUTABLE_KHR);
  cl_mutable_command_khr Launch = nullptr;
  check(record(Buffer, 4, &Launch));
  check(finalize(Buffer));
  const int Six = 6;
  for (const cl_mutable_dispatch_arg_khr Argument :
       {cl_mutable_dispatch_arg_khr{0, sizeof(cl_mem), static_cast<void *>(&Values)}, {1, sizeof Six, &Six}}) {
    EXPECT_EQ(stateOf(Buffer), cl_uint{CL_COMMAND_BUFFER_STATE_FINALIZED_KHR});
    EXPECT_EQ(replay(Buffer), CL_INVALID_OPERATION);
    check(update(Buffer, {{.Command = Launch, .ArgumentCount = 1, .Arguments = &Argument}}));
  }
  EXPECT_EQ(stateOf(Buffer), cl_uint{CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR});
  check(replay(Buffer));
  EXPECT_EQ(download<int>(Values), Ints(4, 6));
}

TEST_F(CommandBufferTest, ReplayOutlivesItsBuffer) {
  cl_command_buffer_khr Buffer = create();
  setArguments(Step, Values, 4);
  check(record(Buffer, 4));
  check(finalize(Buffer));
  cl_event Gate = make(clCreateUserEvent, Context);
  check(replay(Buffer, Gate));
  Made.clear();
  check(NEWER_FUNCTION(clReleaseCommandBufferKHR)(Buffer));
  check(clSetUserEventStatus(Gate, CL_COMPLETE));
  EXPECT_EQ(download<int>(Values), Ints(4, 4));
}

} // namespace
} // namespace weft::test
