#include "inputs.h"

kernel void k(BUFFERS) {
  RESULTS(float);
  const float x = spread(WORD(0));
  PUT(get_sub_group_size()), PUT(sub_group_reduce_add(x)), PUT(sub_group_scan_inclusive_add(x));
  PUT(sub_group_scan_exclusive_add(x)), PUT(sub_group_reduce_max(any_float(WORD(1))));
  PUT(sub_group_clustered_reduce_add(x, 4)), PUT(sub_group_broadcast(x, 3));
  if (WORD(2) % 3 != 0)
    PUT(sub_group_non_uniform_reduce_mul(1 + unit(WORD(3))));
  const float total = sub_group_reduce_add(x * x);
  if (get_sub_group_local_id() == 0)
    atomic_fetch_add((global atomic_float *)out + 63, total);
}
