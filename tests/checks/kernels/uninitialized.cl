#include "prelude.h"

KERNEL(local_memory, local int *tile) {
  local int bins[64], counter;
  if (L < 60)
    bins[L] = G;
  // What an earlier group has left counts for nothing.
  if (G < 64)
    tile[L] = 1;
  atomic_inc(&counter); // uninitialized
  barrier(CLK_LOCAL_MEM_FENCE);
  int own = bins[L]; // uninitialized
  out[G] = own * 3;
  if (tile[L]) // uninitialized
    out[G] = 0;
  out[G] += counter;
}

void set_if(int *to, bool wanted) {
  if (wanted)
    *to = 1;
}

KERNEL(scalars) {
  int first, second, third;
  if (G != 77)
    first = 5;
  out[G] = first; // uninitialized
  set_if(&second, G != 5);
  out[G] += in[second & 255]; // uninitialized
  for (int i = 0; i < 4; ++i)
    third += i; // uninitialized
  out[G] += third;
}

KERNEL(each_round_of_a_loop_declares_anew) {
  for (int i = 0; i < 2; ++i) {
    int stale;
    if (i == 0)
      stale = 1;
    out[G] += stale; // uninitialized
  }
}

typedef struct {
  char tag;
  int set, unset;
} Record;

Record make(int value) {
  Record made;
  made.tag = 1;
  made.set = value;
  return made;
}

KERNEL(through_copies) {
  int source[4], copy[4];
  for (int i = 0; i < 3; ++i)
    source[i] = i;
  for (int i = 0; i < 4; ++i)
    copy[i] = source[i]; // uninitialized
  out[G] = copy[in[G] & 3];
  Record own = make(G);
  out[G] += own.unset; // uninitialized
}

KERNEL(to_the_byte) {
  local int words[64];
  for (int i = 0; i < 3; ++i)
    ((local char *)words)[4 * L + i] = 1;
  out[G] = words[L]; // uninitialized
}

KERNEL(copies_and_padding_are_no_error) {
  local Record records[64];
  Record own = make(G);
  records[L] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  Record other = records[63 - L];
  other.set += other.tag;
  if (G < 64)
    ((global Record *)out)[G] = other;
}

KERNEL(values_that_are_never_used, local int *tile) {
  if (L < 32)
    tile[L] = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  int maybe = tile[L] * 2, leader;
  int2 chosen = select((int2)0, (int2)maybe, (int2) - (L < 32));
  int4 partly;
  partly.x = L < 32 ? maybe : 0;
  partly.y = chosen.y;
  int3 triple;
  triple.xy = partly.xy;
  triple.z = 1;
  if (L == 0)
    leader = G;
  triple.x += work_group_broadcast(leader, 0);
  if (G < 64)
    ((global int3 *)out)[G] = triple;
}
