#include "Rig.h"

#include <algorithm>
#include <numeric>

namespace weft::test {
namespace {

using Ints = std::vector<int>;

Ints countTo(size_t Count) {
  Ints Numbers(Count);
  std::iota(Numbers.begin(), Numbers.end(), 0);
  return Numbers;
}

class PipeTest : public ApiTest {
protected:
  cl_mem newPipe(cl_uint Slots) { return make(clCreatePipe, Context, 0, sizeof(int), Slots, nullptr); }

  /// Runs a body that has the pipe p, and gives what it leaves in out[i].
  Ints run(const std::string &Access, const std::string &Body, cl_mem Pipe, size_t Items, size_t Group) {
    cl_kernel Kernel =
        kernel("kernel void k(" + Access + " pipe int p, global int *out) { int i = get_global_id(0);" + Body + "}",
               "-cl-std=CL3.0");
    cl_mem Out = upload(Ints(Items, -1));
    setArguments(Kernel, Pipe, Out);
    check(launch(Kernel, {Items}, {Group}));
    return download<int>(Out);
  }
};

TEST_F(PipeTest, EachPacketArrivesOnceAndAFullPipeRefuses) {
  cl_mem Pipe = newPipe(1000);
  // The second round wraps around the end of the slots.
  for (const size_t Items : {600, 1200}) {
    const Ints Statuses = run("write_only", "out[i] = write_pipe(p, &i);", Pipe, Items, 50);
    Ints Written = countTo(Items);
    std::erase_if(Written, [&](int Each) { return Statuses[Each] != 0; });
    EXPECT_EQ(Written.size(), std::min<size_t>(Items, 1000));

    Ints Read = run("read_only", "int packet; if (read_pipe(p, &packet) == 0) out[i] = packet;", Pipe, Items, 50);
    std::erase(Read, -1);
    std::ranges::sort(Read);
    EXPECT_EQ(Read, Written);
  }
}

TEST_F(PipeTest, GroupsAndSubGroupsKeepTheOrderOfTheirReservation) {
  cl_mem Pipe = newPipe(40);
  run("write_only", R"(
    reserve_id_t id = work_group_reserve_write_pipe(p, get_local_size(0));
    write_pipe(p, id, get_local_id(0), &i);
    work_group_commit_write_pipe(p, id);)",
      Pipe, 40, 40);
  EXPECT_EQ(run("read_only", R"(
    reserve_id_t id = sub_group_reserve_read_pipe(p, get_sub_group_size());
    read_pipe(p, id, get_sub_group_local_id(), out + i);
    sub_group_commit_read_pipe(p, id);)",
                Pipe, 40, 40),
            countTo(40));
}

TEST_F(PipeTest, ReservationsAreCheckedAndCountedOnceCommitted) {
  EXPECT_EQ(run("write_only", R"(
    if (i != 0) return;
    out[0] = is_valid_reserve_id(reserve_write_pipe(p, 6));
    out[1] = is_valid_reserve_id(CLK_NULL_RESERVE_ID);
    reserve_id_t id = reserve_write_pipe(p, 3);
    out[2] = write_pipe(p, id, 3, &i) < 0;
    out[3] = get_pipe_num_packets(p);
    commit_write_pipe(p, id);
    out[4] = get_pipe_num_packets(p);
    out[5] = get_pipe_max_packets(p);)",
                newPipe(5), 6, 1),
            (Ints{0, 0, 1, 0, 3, 5}));
}

TEST_F(PipeTest, IsNeitherBufferNorImage) {
  EXPECT_EQ(codeOf(clCreatePipe, Context, 0, 0, 4, nullptr), CL_INVALID_PIPE_SIZE);
  EXPECT_EQ(codeOf(clCreatePipe, Context, CL_MEM_READ_ONLY, 4, 4, nullptr), CL_INVALID_VALUE);
  cl_mem Pipe = newPipe(7), Buffer = upload(Ints(1));
  EXPECT_EQ(info<cl_uint>(clGetPipeInfo, Pipe, CL_PIPE_MAX_PACKETS), 7U);
  EXPECT_EQ(clGetPipeInfo(Buffer, CL_PIPE_MAX_PACKETS, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clGetImageInfo(Pipe, CL_IMAGE_WIDTH, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
  cl_kernel Kernel = kernel("kernel void k(read_only pipe int p, global int *out) {}", "-cl-std=CL2.0");
  EXPECT_EQ(clSetKernelArg(Kernel, 0, sizeof(cl_mem), static_cast<void *>(&Buffer)), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetKernelArg(Kernel, 1, sizeof(cl_mem), static_cast<void *>(&Pipe)), CL_INVALID_MEM_OBJECT);
}

} // namespace
} // namespace weft::test
