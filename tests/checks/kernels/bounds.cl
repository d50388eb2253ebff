#include "prelude.h"

KERNEL(past_a_sub_buffer) {
  out[G + 1] = 1 +        // bounds
               in[G - 1]; // bounds
}

KERNEL(wild_and_unused) {
  out[in[G] * 40000000] = 1; // bounds
  int unused = in[G + 256];  // bounds
}

KERNEL(into_the_next_variable, local int *tile) {
  local int first[64], second[64];
  first[L] = second[L] = 0;
  tile[L + 1] = 0; // bounds
  barrier(CLK_LOCAL_MEM_FENCE);
  out[G] = second[L] + first[L + 1]; // bounds
}

constant int table[4] = {1, 2, 3, 4};
global int counts[255];

KERNEL(variables) {
  int window[4] = {0, 1, 2, 3};
  out[G] = window[in[G] % 5]; // bounds
  out[G] += table[G & 7];     // bounds
  counts[G] = 1;              // bounds
  for (int i = 0; i <= 4; ++i)
    window[i] = i; // bounds
}

KERNEL(builtins, local int *tile) {
  out[G] = vload4(0, in + G).x;                                    // bounds
  atomic_inc(out + 256);                                           // bounds
  event_t copied = async_work_group_copy(tile, in + 200, 64, 0);   // bounds
  copied = async_work_group_strided_copy(tile, in, 64, 5, copied); // bounds
  wait_group_events(1, &copied);
  float whole[2];
  fract(1.5f, whole + G); // bounds
}

int inner(int *p, int i) { return p[i]; }            // bounds
int outer(global int *p) { return inner(p, G + 1); } // bounds

KERNEL(in_a_helper) {
  out[G] = inner(in, G);
  out[G] += outer(in); // bounds
}

typedef struct {
  global int *from, *to;
} Pair;

KERNEL(provenance_is_kept, local int *tile) {
  tile[L] = 0;
  int *either = G & 1 ? (int *)tile : (int *)in;
  int sum = either[L + 1]; // bounds
  for (global int *p = in + G; p <= in + 256; p += 64)
    sum += *p;                                    // bounds
  sum += *(global int *)((size_t)in + 4 * G + 4); // bounds
  Pair both = {in, out};
  both.to[G + 1] = sum; // bounds
  int own[2] = {1, 2}, other[2] = {3, 4};
  int *rows[] = {own, other};
  rows[G & 1][in[2]] = 0; // bounds
}

KERNEL(pointers_may_stray_and_return) {
  global int *far = in - 1000000, *before = in - 1;
  Pair both = {far, out + 256};
  global int *chosen = G & 1 ? far + 999999 : before;
  both.to[G - 256] = both.from[G + 1000000] + chosen[G + 1] + *(global int *)(((size_t)(in + G) + 3) & ~3ul);
  if (G < 64)
    both.to[G - 256] += vload4(G, in).w + vload3(0, in + 253).z;
}

KERNEL(shared_memory, global int *middle, global ulong *links) {
  out[G] = middle[G - 128];
  out[G] += middle[G - 127]; // bounds
  global int *start = (global int *)links[0], *null = (global int *)links[1];
  out[G] += start[G];
  out[G] += start[G + 1]; // bounds
  null[G] = 1;            // bounds
}

KERNEL(images, read_write image2d_t image) {
  if (G < 32)
    write_imagei(image, (int2)(G % 8, G / 8), read_imagei(image, (int2)(G % 8, G / 8)));
  if (G == 32)
    write_imagei(image, (int2)(8, 0), read_imagei(image, (int2)(0, -1))); // bounds
}

KERNEL(samplers, read_only image2d_t image) {
  const sampler_t clamps = CLK_ADDRESS_CLAMP, trusts = CLK_ADDRESS_NONE;
  out[G] = read_imagei(image, clamps, (int2)G).x + read_imagei(image, trusts, (float2)(7.5f, 0)).x;
  out[G] += read_imagei(image, trusts, (float2)(G, 0)).x; // bounds
}

KERNEL(a_search_that_never_ends) {
  size_t i = 0;
  while (in[i] != -1) // bounds
    ++i;
  out[G] = i;
}
