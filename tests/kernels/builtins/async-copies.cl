// RUN: each-width run-kernels %s 3/1 61/30 6x10/3x5
#include "../expect.h"

#define GROUP ((int)(get_group_id(1) * get_num_groups(0) + get_group_id(0)))

TEST(contiguous) {
  prefetch(counting, 100);
  event_t event = async_work_group_copy(shared, counting + GROUP, 50, 0);
  event = async_work_group_copy((local int3 *)shared + 20, (const global int3 *)counting, 2, event);
  wait_group_events(1, &event);
  EXPECT(shared[49 - LOCAL_ID], GROUP + 49 - LOCAL_ID);
  EXPECT(shared[86], 6);

  event = async_work_group_copy(output + 100 * GROUP, shared, 50, 0);
  wait_group_events(1, &event);
  EXPECT(vload2(0, output + 100 * GROUP + 49), GROUP + 49, 0);
}

TEST(strided) {
  event_t event = async_work_group_strided_copy(shared, counting + GROUP, 30, 7, 0);
  wait_group_events(1, &event);
  EXPECT(shared[LOCAL_ID], GROUP + 7 * LOCAL_ID);

  event = async_work_group_strided_copy(output + 100 * GROUP, shared, 30, 3, 0);
  wait_group_events(1, &event);
  EXPECT(vload3(LOCAL_ID, output + 100 * GROUP), GROUP + 7 * LOCAL_ID, 0, 0);
}

TEST(blocks) {
  event_t event = async_work_group_copy_3D3D(shared, 1, counting, 5, sizeof(int), 2, 3, 5, 10, 100, 2, 6, 0);
  wait_group_events(1, &event);
  EXPECT(shared[1 + LOCAL_ID], 5 + LOCAL_ID / 6 * 100 + LOCAL_ID / 2 % 3 * 10 + LOCAL_ID % 2);

  event = async_work_group_copy_2D2D(output, 100 * GROUP, shared, 1, sizeof(int), 2, 2, 6, 3, 0);
  wait_group_events(1, &event);
  EXPECT(vload8(0, output + 100 * GROUP), 5, 6, 0, 105, 106, 0, 0, 0);
}
