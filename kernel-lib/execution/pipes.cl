// Pipes, under the names that Clang gives their functions. Each call ends with the size and alignment of a packet.
#include "overloads.h"

// What a pipe and a reserve_id_t are once opaque types have been replaced.
typedef global void *Pipe;
typedef private void *Reservation;

#define PACKET uint bytes, UNUSED uint alignment
#define UNUSED_PACKET UNUSED PACKET

HELPER ulong ask(enum Service what, Pipe p, ulong value) { return weft_serve(what, (ulong)p, value, 0, 0, NULL); }

// One work-item reserves and commits for all.
#define DEFINE_SHARED(SCOPE, NAME, SERVICE, IS_FIRST, BROADCAST, BARRIER)                                              \
  Reservation __##SCOPE##_reserve_##NAME##_pipe(Pipe p, uint count, UNUSED_PACKET) {                                   \
    return (Reservation)BROADCAST(IS_FIRST ? ask(Reserve##SERVICE, p, count) : 0, 0);                                  \
  }                                                                                                                    \
  void __##SCOPE##_commit_##NAME##_pipe(Pipe p, Reservation id, UNUSED_PACKET) {                                       \
    BARRIER(CLK_GLOBAL_MEM_FENCE);                                                                                     \
    if (IS_FIRST)                                                                                                      \
      ask(Commit##SERVICE, p, (ulong)id);                                                                              \
  }

#define DEFINE_SIDE(NAME, ACCESS, VERB, SERVICE)                                                                       \
  int __##NAME##_pipe_2(Pipe p, generic void *packet, PACKET) {                                                        \
    return weft_serve(VERB##Packet, (ulong)p, 0, 0, bytes, packet);                                                    \
  }                                                                                                                    \
  int __##NAME##_pipe_4(Pipe p, Reservation id, uint index, generic void *packet, PACKET) {                            \
    return weft_serve(VERB##Reserved, (ulong)p, (ulong)id, index, bytes, packet);                                      \
  }                                                                                                                    \
  Reservation __reserve_##NAME##_pipe(Pipe p, uint count, UNUSED_PACKET) {                                             \
    return (Reservation)ask(Reserve##SERVICE, p, count);                                                               \
  }                                                                                                                    \
  void __commit_##NAME##_pipe(Pipe p, Reservation id, UNUSED_PACKET) { ask(Commit##SERVICE, p, (ulong)id); }           \
  uint __get_pipe_num_packets_##ACCESS(Pipe p, UNUSED_PACKET) { return ask(CountPackets, p, 0); }                      \
  uint __get_pipe_max_packets_##ACCESS(Pipe p, UNUSED_PACKET) { return ask(CountSlots, p, 0); }                        \
  DEFINE_SHARED(work_group, NAME, SERVICE, weft_local_linear_id() == 0, weft_group_broadcast, weft_barrier)            \
  DEFINE_SHARED(sub_group, NAME, SERVICE, weft_lane_id() == 0, weft_lane_broadcast, weft_lane_barrier)
DEFINE_SIDE(read, ro, Read, Reading)
DEFINE_SIDE(write, wo, Write, Writing)

DECLARE_BITS_OF(reserve_id_t, "reservation")

// Other compilers' SPIR-V has all bits set in CLK_NULL_RESERVE_ID.
BUILTIN bool is_valid_reserve_id(reserve_id_t id) { return weft_bits_of(id) != 0 && weft_bits_of(id) != ULONG_MAX; }

BUILTIN Reservation __weft_null_reservation(void) { return NULL; }
