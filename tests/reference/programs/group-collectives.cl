#include "inputs.h"

kernel void k(BUFFERS) {
  RESULTS(float);
  const float x = spread(WORD(0)), zero = copysign(0, x), odd = any_float(WORD(1));
  PUT(work_group_reduce_add(x)), PUT(work_group_scan_inclusive_add(x)), PUT(work_group_scan_exclusive_add(x));
  PUT(work_group_reduce_min(zero)), PUT(work_group_scan_inclusive_max(odd)), PUT(work_group_scan_inclusive_add(odd));
  PUT(work_group_reduce_mul(1 + unit(WORD(2)) / 8)), PUT(work_group_reduce_add(x / 3.0) * 1e9);
  PUT(work_group_reduce_add((half)unit(WORD(3)))), PUT(work_group_broadcast(odd, 1, 1));
  PUT(work_group_scan_exclusive_add(WORD(4) % 100));
}
