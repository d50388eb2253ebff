// Asynchronous copies. The group's first work-item makes the whole copy at once, so waiting is a barrier and an event
// carries nothing.
#include "overloads.h"

HELPER bool makes_copies(void) { return weft_local_linear_id() == 0; }

// The one stride applies to the global side.
#define STRIDE_IN_global stride
#define STRIDE_IN_local 1

#define DEFINE_COPIES(TO, FROM, T, N)                                                                                  \
  BUILTIN event_t async_work_group_copy(TO T##N *to, const FROM T##N *from, size_t count, event_t event) {             \
    if (makes_copies())                                                                                                \
      __builtin_memcpy(to, from, count * sizeof(T##N));                                                                \
    return event;                                                                                                      \
  }                                                                                                                    \
  BUILTIN event_t async_work_group_strided_copy(TO T##N *to, const FROM T##N *from, size_t count, size_t stride,       \
                                                event_t event) {                                                       \
    if (makes_copies())                                                                                                \
      for (size_t i = 0; i < count; ++i)                                                                               \
        to[i * STRIDE_IN_##TO] = from[i * STRIDE_IN_##FROM];                                                           \
    return event;                                                                                                      \
  }
FOR_TYPES(FOR_SIZES, DEFINE_COPIES, local, global)
FOR_TYPES(FOR_SIZES, DEFINE_COPIES, global, local)

// cl_khr_extended_async_copies. Offsets, pitches and the length of a line count elements.
#define DEFINE_BLOCK_COPIES(TO, FROM)                                                                                  \
  BUILTIN event_t async_work_group_copy_3D3D(TO void *to, size_t to_offset, const FROM void *from, size_t from_offset, \
                                             size_t element_bytes, size_t line_length, size_t lines, size_t planes,    \
                                             size_t from_line_pitch, size_t from_plane_pitch, size_t to_line_pitch,    \
                                             size_t to_plane_pitch, event_t event) {                                   \
    if (!makes_copies())                                                                                               \
      return event;                                                                                                    \
    for (size_t z = 0; z < planes; ++z)                                                                                \
      for (size_t y = 0; y < lines; ++y) {                                                                             \
        const size_t to_start = to_offset + z * to_plane_pitch + y * to_line_pitch;                                    \
        const size_t from_start = from_offset + z * from_plane_pitch + y * from_line_pitch;                            \
        __builtin_memcpy((TO char *)to + to_start * element_bytes,                                                     \
                         (const FROM char *)from + from_start * element_bytes, line_length * element_bytes);           \
      }                                                                                                                \
    return event;                                                                                                      \
  }                                                                                                                    \
  BUILTIN event_t async_work_group_copy_2D2D(TO void *to, size_t to_offset, const FROM void *from, size_t from_offset, \
                                             size_t element_bytes, size_t line_length, size_t lines,                   \
                                             size_t from_line_pitch, size_t to_line_pitch, event_t event) {            \
    return async_work_group_copy_3D3D(to, to_offset, from, from_offset, element_bytes, line_length, lines, 1,          \
                                      from_line_pitch, 0, to_line_pitch, 0, event);                                    \
  }
DEFINE_BLOCK_COPIES(local, global)
DEFINE_BLOCK_COPIES(global, local)

#define DEFINE_WAIT(SPACE)                                                                                             \
  BUILTIN void wait_group_events(UNUSED int count, UNUSED SPACE event_t *events) {                                     \
    weft_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                                          \
  }
DEFINE_WAIT(private)
DEFINE_WAIT(generic)

// A work-item's next access follows too closely for a prefetch to gain anything, and it would cost one for each lane.
#define DEFINE_PREFETCH(T, N)                                                                                          \
  BUILTIN void prefetch(UNUSED const global T##N *p, UNUSED size_t count) {}
FOR_TYPES(FOR_SIZES, DEFINE_PREFETCH)
