// Device-side enqueue. The functions whose names start with __ are what Clang makes of the calls that take a block.
#include "overloads.h"

// What a queue_t or a clk_event_t is once opaque types have been replaced.
typedef private void *Handle;
// The front end has replaced the address of a block's function by its place in the program's list.
typedef generic void *Block;

HELPER ndrange_t make_range(uint dimensions, const size_t *offset, const size_t *size, const size_t *group) {
  ndrange_t range = {dimensions, {0}, {0}, {0}};
  for (uint axis = 0; axis < dimensions; ++axis) {
    range.globalWorkOffset[axis] = offset ? offset[axis] : 0;
    range.globalWorkSize[axis] = size[axis];
    range.localWorkSize[axis] = group ? group[axis] : 0;
  }
  return range;
}

BUILTIN ndrange_t ndrange_1D(size_t size) { return make_range(1, NULL, &size, NULL); }
BUILTIN ndrange_t ndrange_1D(size_t size, size_t group) { return make_range(1, NULL, &size, &group); }
BUILTIN ndrange_t ndrange_1D(size_t offset, size_t size, size_t group) { return make_range(1, &offset, &size, &group); }

#define DEFINE_RANGES(N, LIST)                                                                                         \
  BUILTIN ndrange_t ndrange_##N##D(LIST size) { return make_range(N, NULL, size, NULL); }                              \
  BUILTIN ndrange_t ndrange_##N##D(LIST size, LIST group) { return make_range(N, NULL, size, group); }                 \
  BUILTIN ndrange_t ndrange_##N##D(LIST offset, LIST size, LIST group) { return make_range(N, offset, size, group); }
DEFINE_RANGES(2, const private size_t *)
DEFINE_RANGES(3, const private size_t *)

int __enqueue_kernel_events_varargs(Handle queue, int flags, private ndrange_t *range, uint wait_count,
                                    generic Handle *wait_list, generic Handle *event, Block block,
                                    generic void *captured, uint local_count, private size_t *local_sizes) {
  struct ChildRequest request = {.Range = (ulong)range,
                                 .Captured = (ulong)captured,
                                 .LocalSizes = (ulong)local_sizes,
                                 .WaitList = (ulong)wait_list,
                                 .EventOut = (ulong)event,
                                 .Block = (ulong)block,
                                 .LocalCount = local_count,
                                 .WaitCount = wait_count};
  return weft_serve(EnqueueChild, (ulong)queue, flags == CLK_ENQUEUE_FLAGS_NO_WAIT, 0, 0, &request);
}

int __enqueue_kernel_basic_events(Handle queue, int flags, private ndrange_t *range, uint wait_count,
                                  generic Handle *wait_list, generic Handle *event, Block block,
                                  generic void *captured) {
  return __enqueue_kernel_events_varargs(queue, flags, range, wait_count, wait_list, event, block, captured, 0, NULL);
}

int __enqueue_kernel_varargs(Handle queue, int flags, private ndrange_t *range, Block block, generic void *captured,
                             uint local_count, private size_t *local_sizes) {
  return __enqueue_kernel_events_varargs(queue, flags, range, 0, NULL, NULL, block, captured, local_count, local_sizes);
}

int __enqueue_kernel_basic(Handle queue, int flags, private ndrange_t *range, Block block, generic void *captured) {
  return __enqueue_kernel_varargs(queue, flags, range, block, captured, 0, NULL);
}

#define DEFINE_BLOCK_QUERY(NAME, SERVICE)                                                                              \
  uint __get_kernel_##NAME##_impl(Block block, UNUSED generic void *captured) {                                        \
    return weft_serve(SERVICE, 0, 0, (ulong)block, 0, NULL);                                                           \
  }
DEFINE_BLOCK_QUERY(work_group_size, BlockGroupSize)
DEFINE_BLOCK_QUERY(preferred_work_group_size_multiple, BlockGroupMultiple)

#define DEFINE_RANGE_QUERY(NAME, SERVICE)                                                                              \
  uint __get_kernel_##NAME##_for_ndrange_impl(private ndrange_t *range, Block block, UNUSED generic void *captured) {  \
    return weft_serve(SERVICE, 0, 0, (ulong)block, 0, range);                                                          \
  }
DEFINE_RANGE_QUERY(max_sub_group_size, BlockSubGroupSize)
DEFINE_RANGE_QUERY(sub_group_count, BlockSubGroupCount)

DECLARE_BITS_OF(queue_t, "queue")
DECLARE_BITS_OF(clk_event_t, "event")

BUILTIN int enqueue_marker(queue_t queue, uint wait_count, const generic clk_event_t *wait_list,
                           generic clk_event_t *event) {
  return __enqueue_kernel_basic_events((Handle)weft_bits_of(queue), 0, NULL, wait_count, (generic Handle *)wait_list,
                                       (generic Handle *)event, NULL, NULL);
}

// OpenCL C cannot make a value of an opaque type, so these take the symbols of get_default_queue and create_user_event.
Handle default_queue(void) __asm__("_Z17get_default_queuev");
Handle user_event(void) __asm__("_Z17create_user_eventv");
Handle default_queue(void) { return (Handle)weft_serve(GetDefaultQueue, 0, 0, 0, 0, NULL); }
Handle user_event(void) { return (Handle)weft_serve(CreateEvent, 0, 0, 0, 0, NULL); }

BUILTIN Handle __weft_null_queue(void) { return NULL; }
BUILTIN Handle __weft_null_event(void) { return NULL; }

HELPER ulong ask(enum Service what, clk_event_t event, ulong value, generic void *data) {
  return weft_serve(what, weft_bits_of(event), value, 0, 0, data);
}

BUILTIN void retain_event(clk_event_t event) { ask(RetainEvent, event, 0, NULL); }
BUILTIN void release_event(clk_event_t event) { ask(ReleaseEvent, event, 0, NULL); }
BUILTIN bool is_valid_event(clk_event_t event) { return ask(IsValidEvent, event, 0, NULL); }
BUILTIN void set_user_event_status(clk_event_t event, int status) { ask(SetEventStatus, event, status, NULL); }

BUILTIN void capture_event_profiling_info(clk_event_t event, UNUSED clk_profiling_info name, global void *value) {
  ask(CaptureTimes, event, 0, value);
}
