#include "inputs.h"

kernel void k(BUFFERS) {
  RESULTS(float);
  PUT(get_local_size(0)), PUT(get_local_size(1)), PUT(get_local_size(2)), PUT(get_group_id(1));
  PUT(work_group_reduce_add(spread(WORD(0))));
}
