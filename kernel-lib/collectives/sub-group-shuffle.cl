// Moves values between the lanes of a sub-group. The compiler takes a lane's number modulo the sub-group's size.
#include "overloads.h"

#define FROM_LANE(INTRINSIC, S) INTRINSIC(x.S, lane)
#define DEFINE_VECTOR_INTRINSICS(T, N)                                                                                 \
  HELPER T##N weft_lane_broadcast(T##N x, uint lane) {                                                                 \
    return (T##N)(COMPONENTS_##N(FROM_LANE, weft_lane_broadcast));                                                     \
  }                                                                                                                    \
  HELPER T##N weft_lane_shuffle(T##N x, uint lane) { return (T##N)(COMPONENTS_##N(FROM_LANE, weft_lane_shuffle)); }
FOR_TYPES(FOR_VECTOR_SIZES, DEFINE_VECTOR_INTRINSICS)

#define DEFINE_BROADCAST(NAME, T, N)                                                                                   \
  BUILTIN T##N NAME(T##N x, uint lane) { return weft_lane_broadcast(x, lane); }
FOR_TYPES(FOR_SIZES, DEFINE_BROADCAST, sub_group_broadcast)
FOR_TYPES(FOR_SIZES, DEFINE_BROADCAST, sub_group_non_uniform_broadcast)
FOR_SIZES(DEFINE_BROADCAST, intel_sub_group_broadcast, char)
FOR_SIZES(DEFINE_BROADCAST, intel_sub_group_broadcast, uchar)
FOR_SIZES(DEFINE_BROADCAST, intel_sub_group_broadcast, short)
FOR_SIZES(DEFINE_BROADCAST, intel_sub_group_broadcast, ushort)

#define DEFINE_SHUFFLES(T)                                                                                             \
  BUILTIN T sub_group_shuffle(T x, uint lane) { return weft_lane_shuffle(x, lane); }                                   \
  BUILTIN T sub_group_shuffle_xor(T x, uint mask) { return weft_lane_shuffle(x, weft_lane_id() ^ mask); }              \
  BUILTIN T sub_group_shuffle_up(T x, uint delta) { return weft_lane_shuffle(x, weft_lane_id() - delta); }             \
  BUILTIN T sub_group_shuffle_down(T x, uint delta) { return weft_lane_shuffle(x, weft_lane_id() + delta); }           \
  BUILTIN T sub_group_rotate(T x, int delta) { return weft_lane_shuffle(x, weft_lane_id() + delta); }                  \
  BUILTIN T sub_group_clustered_rotate(T x, int delta, uint size) {                                                    \
    return weft_lane_shuffle(x, (weft_lane_id() & -size) | ((weft_lane_id() + delta) & (size - 1)));                   \
  }
FOR_TYPES(DEFINE_SHUFFLES)

// Intel's relative shuffles go on into a second value. Both are shuffled by all lanes before each picks its own.
#define DEFINE_INTEL_SHUFFLES(T, N)                                                                                    \
  HELPER T##N shuffle_either(T##N inside, T##N outside, uint lane) {                                                   \
    const T##N near = weft_lane_shuffle(inside, lane), far = weft_lane_shuffle(outside, lane);                         \
    return lane < weft_lane_count() ? near : far;                                                                      \
  }                                                                                                                    \
  BUILTIN T##N intel_sub_group_shuffle(T##N x, uint lane) { return weft_lane_shuffle(x, lane); }                       \
  BUILTIN T##N intel_sub_group_shuffle_xor(T##N x, uint mask) { return weft_lane_shuffle(x, weft_lane_id() ^ mask); }  \
  BUILTIN T##N intel_sub_group_shuffle_down(T##N current, T##N next, uint delta) {                                     \
    return shuffle_either(current, next, weft_lane_id() + delta);                                                      \
  }                                                                                                                    \
  BUILTIN T##N intel_sub_group_shuffle_up(T##N previous, T##N current, uint delta) {                                   \
    return shuffle_either(current, previous, weft_lane_id() - delta);                                                  \
  }
FOR_SIZES(DEFINE_INTEL_SHUFFLES, char)
FOR_SIZES(DEFINE_INTEL_SHUFFLES, uchar)
FOR_SIZES(DEFINE_INTEL_SHUFFLES, short)
FOR_SIZES(DEFINE_INTEL_SHUFFLES, ushort)
FOR_SIZES(DEFINE_INTEL_SHUFFLES, int)
FOR_SIZES(DEFINE_INTEL_SHUFFLES, uint)
FOR_SIZES(DEFINE_INTEL_SHUFFLES, float)
DEFINE_INTEL_SHUFFLES(long, )
DEFINE_INTEL_SHUFFLES(ulong, )
DEFINE_INTEL_SHUFFLES(half, )
DEFINE_INTEL_SHUFFLES(double, )
