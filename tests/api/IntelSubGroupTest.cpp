// Code for cl_intel_subgroups takes each short row of its required group for a sub-group.
#include "Rig.h"

#include <CL/cl_ext.h>

namespace weft::test {
namespace {

/// Launches one group of X by Y, and expects sub-groups of that size from the kernel and from the queries.
void expectSubGroups(size_t X, size_t Y, size_t Size, const std::string &Shuffle = "intel_sub_group_shuffle",
                     size_t Required = 0) {
  Rig Host;
  const std::string Attributes =
      "__attribute__((reqd_work_group_size(" + std::to_string(X) + ", " + std::to_string(Y) + ", 1)" +
      (Required != 0 ? ", intel_reqd_sub_group_size(" + std::to_string(Required) + ")))" : "))");
  cl_kernel Kernel = Host.kernel("int first(int i) { return " + Shuffle + "(i, 0); }" + Attributes + R"(
      kernel void k(global int *out) {
        int i = get_local_id(1) * get_local_size(0) + get_local_id(0);
        out[i] = first(i) + 1000 * get_max_sub_group_size();
      })");
  cl_mem Out = Host.upload(std::vector<int>(X * Y));
  Rig::setArguments(Kernel, Out);
  check(Host.launch(Kernel, {X, Y}, {X, Y}));
  std::vector<int> Expected(X * Y);
  for (size_t Item = 0; Item < X * Y; ++Item)
    Expected[Item] = Item / Size * Size + 1000 * Size;
  EXPECT_EQ(Host.download<int>(Out), Expected);

  const size_t Local[] = {X, Y};
  const auto Ask = [&](cl_kernel_sub_group_info Name) {
    return info<size_t>(clGetKernelSubGroupInfo, Kernel, Host.Device, Name, sizeof Local, +Local);
  };
  EXPECT_EQ(Ask(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE), Size);
  EXPECT_EQ(Ask(CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE), X * Y / Size);
  EXPECT_EQ(Ask(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL), Required);
}

TEST(IntelSubGroupTest, FollowShortRows) {
  for (const size_t Row : {2, 4, 8, 16})
    expectSubGroups(Row, 4, Row);
  expectSubGroups(32, 2, 16);
  expectSubGroups(1, 16, 16);
}

TEST(IntelSubGroupTest, YieldToARequiredSize) { expectSubGroups(8, 4, 32, "intel_sub_group_shuffle", 32); }

TEST(IntelSubGroupTest, LeaveOtherKernelsAlone) { expectSubGroups(8, 4, 16, "sub_group_broadcast"); }

TEST(IntelSubGroupTest, FollowRowsUnderAProfile) {
  inOwnProcess({"WEFT_PROFILE=gpu"}, [] {
    expectSubGroups(8, 4, 8);
    expectSubGroups(16, 4, 16);
    expectSubGroups(8, 4, 32, "sub_group_broadcast");
  });
}

TEST(IntelSubGroupTest, FollowRowsInTheReference) {
  inOwnProcess({"WEFT_REFERENCE=1"}, [] { expectSubGroups(8, 4, 8); });
}

} // namespace
} // namespace weft::test
