// Barriers and fences. One thread runs a whole group, so within it only the compiler can reorder accesses.
#include "overloads.h"
#include "scopes.h"

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  if (order == memory_order_relaxed)
    return;
  if (flags == CLK_LOCAL_MEM_FENCE || !spans_threads(scope))
    __atomic_signal_fence(__ATOMIC_ACQ_REL);
  else if (order == memory_order_seq_cst)
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
  else
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

// These promise only the scope of a group, but OpenCL 1.x has no other way to publish data to the device.
BUILTIN void mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_acq_rel, memory_scope_device);
}

BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }

BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }

HELPER void order_for_other_threads(cl_mem_fence_flags flags, memory_scope scope) {
  if (spans_threads(scope))
    mem_fence(flags);
}

#define DEFINE_BARRIER(NAME, INTRINSIC)                                                                                \
  BUILTIN void NAME(cl_mem_fence_flags flags) { INTRINSIC(flags); }                                                    \
  BUILTIN void NAME(cl_mem_fence_flags flags, memory_scope scope) {                                                    \
    order_for_other_threads(flags, scope);                                                                             \
    INTRINSIC(flags);                                                                                                  \
    order_for_other_threads(flags, scope);                                                                             \
  }
DEFINE_BARRIER(work_group_barrier, weft_barrier)
DEFINE_BARRIER(sub_group_barrier, weft_lane_barrier)

BUILTIN void barrier(cl_mem_fence_flags flags) { weft_barrier(flags); }
