// Work-item functions.
#include "overloads.h"

#define DEFINE_QUERY(NAME, OUT_OF_RANGE)                                                                               \
  BUILTIN size_t get_##NAME(uint dimension) {                                                                          \
    const size_t x = weft_##NAME##_0(), y = weft_##NAME##_1(), z = weft_##NAME##_2();                                  \
    return dimension == 0 ? x : dimension == 1 ? y : dimension == 2 ? z : OUT_OF_RANGE;                                \
  }
DEFINE_QUERY(global_id, 0)
DEFINE_QUERY(local_id, 0)
DEFINE_QUERY(group_id, 0)
DEFINE_QUERY(global_offset, 0)
DEFINE_QUERY(global_size, 1)
DEFINE_QUERY(local_size, 1)
DEFINE_QUERY(enqueued_local_size, 1)
DEFINE_QUERY(num_groups, 1)

BUILTIN uint get_work_dim(void) { return weft_work_dim(); }

BUILTIN size_t get_local_linear_id(void) { return weft_local_linear_id(); }

BUILTIN size_t get_global_linear_id(void) {
  const size_t x = weft_global_id_0() - weft_global_offset_0();
  const size_t y = weft_global_id_1() - weft_global_offset_1();
  const size_t z = weft_global_id_2() - weft_global_offset_2();
  return (z * weft_global_size_1() + y) * weft_global_size_0() + x;
}

HELPER uint items_in_group(void) { return weft_local_size_0() * weft_local_size_1() * weft_local_size_2(); }

HELPER uint sub_groups_for(uint items) { return (items + weft_lane_count() - 1) / weft_lane_count(); }

HELPER uint items_in_enqueued_group(void) {
  return weft_enqueued_local_size_0() * weft_enqueued_local_size_1() * weft_enqueued_local_size_2();
}

BUILTIN uint get_sub_group_local_id(void) { return weft_lane_id(); }

BUILTIN uint get_sub_group_id(void) { return weft_sub_group_id(); }

BUILTIN uint get_max_sub_group_size(void) { return weft_lane_count(); }

BUILTIN uint get_sub_group_size(void) {
  return __builtin_elementwise_min(weft_lane_count(), items_in_group() - weft_sub_group_id() * weft_lane_count());
}

BUILTIN uint get_num_sub_groups(void) { return sub_groups_for(items_in_group()); }

BUILTIN uint get_enqueued_num_sub_groups(void) { return sub_groups_for(items_in_enqueued_group()); }
