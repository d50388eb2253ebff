#include "prelude.h"

typedef struct {
  int first[4];
  int second[4];
} Pair;

KERNEL(into_the_next_member) {
  global Pair *pairs = (global Pair *)out;
  if (G < 5)
    pairs[0].first[G] = 1; // members
}

KERNEL(into_the_next_row) {
  local int rows[8][8];
  rows[L / 8][L % 8] = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = rows[0][L % 9]; // members
}

KERNEL(all_rows_as_one) {
  local int rows[8][8];
  local int *all = &rows[0][0];
  all[L] = L;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = all[63 - L];
}

KERNEL(signed_arithmetic) {
  int sum = in[G] + INT_MAX;       // signed-overflow
  int product = in[G] * 100000000; // signed-overflow
  out[G] = sum ^ product;
}

KERNEL(unsigned_and_narrow_arithmetic) {
  char small = in[G];
  small += 100;
  out[G] = (uint)in[G] * 2654435761U + small + (in[G] << 30);
}

KERNEL(conversions) {
  uint negative = (uint)(in[G] - 5.0f);     // conversion
  uchar large = convert_uchar(in[G] * 2.f); // conversion
  out[G] = negative ^ large;
}

KERNEL(conversions_that_fit) { out[G] = (uint)(in[G] - 0.5f) + convert_uchar_sat(in[G] * 2.f) + (uchar)(in[G] * 2); }

KERNEL(wide_factors) {
  out[G] = mad24(in[G] << 16, 1, 0); // mul24
}

KERNEL(narrow_factors) { out[G] = mul24(-in[G] * 32768, 1) + mul24((uint)in[G] << 16, 1U); }

constant sampler_t Filtering = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP, Nearest = CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP;

KERNEL(wrong_readers, read_only image2d_t image) {
  float real = read_imagef(image, Nearest, (int2)0).x;     // images
  int smooth = read_imagei(image, Filtering, (float2)0).x; // images
  out[G] = as_int(real) ^ smooth ^ read_imagei(image, Nearest, (int2)G).x;
}

KERNEL(narrow_scope) {
  atomic_fetch_add_explicit((global atomic_int *)out, 1, memory_order_relaxed, memory_scope_work_group); // atomic-scope
}

KERNEL(a_counter_for_each_group) {
  atomic_fetch_add_explicit((global atomic_int *)out + G / 64, 1, memory_order_relaxed, memory_scope_work_group);
}

KERNEL(copy_not_awaited, local int *tile) {
  async_work_group_copy(tile, in, 64, 0); // async-copy
}

KERNEL(copy_of_different_places, local int *tile) {
  event_t done = async_work_group_copy(tile, in + L, 64, 0); // async-copy
  wait_group_events(1, &done);
}

KERNEL(copy_awaited, local int *tile) {
  event_t done = async_work_group_copy(tile, in + G / 64 * 64, 64, 0);
  wait_group_events(1, &done);
  out[G] = tile[63 - L];
}

KERNEL(formats) {
  if (G == 0) {
    printf("%d\n", 1.5f); // printf
    printf("%d %lu %f %v2hld\n", 1, 2UL, 3.f, (int2)4);
  }
}

KERNEL(reads_a_write_only_buffer, global int *sink) {
  sink[G] += 1; // write-only
}

KERNEL(writes_a_write_only_buffer, global int *sink) { sink[G] = 1; }

KERNEL(sum_of_floats_through_a_union) {
  union {
    uint bits;
    float real;
  } seen, next;
  do {
    seen.real = *(global float *)out;
    next.real = seen.real + 1;
  } while (atomic_cmpxchg((global uint *)out, seen.bits, next.bits) != seen.bits);
}
