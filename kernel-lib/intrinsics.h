// What the builtin library asks of the compiler. Everything else in the library is ordinary OpenCL C.
// The name of an intrinsic holds its dimension, operation and type, so no optimisation can make those variable.
#pragma once

#include "weft/abi/Services.h"

#define PURE __attribute__((const, nothrow))
#define CONVERGENT __attribute__((convergent, nothrow))

// Queries: weft_global_id_0() and so on. Each means what the builtin of that name means.
#define DECLARE_QUERY(NAME, SYMBOL)                                                                                    \
  PURE size_t weft_##NAME##_0(void) __asm__("weft." SYMBOL ".0");                                                      \
  PURE size_t weft_##NAME##_1(void) __asm__("weft." SYMBOL ".1");                                                      \
  PURE size_t weft_##NAME##_2(void) __asm__("weft." SYMBOL ".2");
DECLARE_QUERY(global_id, "global.id")
DECLARE_QUERY(local_id, "local.id")
DECLARE_QUERY(group_id, "group.id")
DECLARE_QUERY(global_size, "global.size")
DECLARE_QUERY(global_offset, "global.offset")
DECLARE_QUERY(local_size, "local.size")
DECLARE_QUERY(enqueued_local_size, "enqueued.local.size")
DECLARE_QUERY(num_groups, "num.groups")
PURE size_t weft_local_linear_id(void) __asm__("weft.local.linear.id");
PURE uint weft_work_dim(void) __asm__("weft.work.dim");

// A sub-group is a vector: weft_lane_count() consecutive linear local ids. Only the last of a group may be short.
PURE uint weft_lane_id(void) __asm__("weft.lane.id");
PURE uint weft_lane_count(void) __asm__("weft.lane.count");
PURE uint weft_sub_group_id(void) __asm__("weft.sub.group.id");

CONVERGENT void weft_barrier(uint fences) __asm__("weft.barrier");
CONVERGENT void weft_lane_barrier(uint fences) __asm__("weft.lane.barrier");

// Bit N is set where lane N is active and its predicate is not zero.
CONVERGENT ulong weft_lane_ballot(int predicate) __asm__("weft.lane.ballot");

// Collectives, as overloads. Those of a group need all its work-items, in the order of the linear local id; those of
// lanes combine the active ones. An exclusive scan starts from the operation's identity. The size of a cluster is a
// power of two, the same in all lanes.
#define DECLARE_COLLECTIVE(NAME, SYMBOL, ...)                                                                          \
  __attribute__((overloadable)) CONVERGENT NAME(__VA_ARGS__) __asm__(SYMBOL);
#define DECLARE_OPERATION(T, SUFFIX, OP, SYMBOL)                                                                       \
  DECLARE_COLLECTIVE(T weft_group_reduce_##OP, "weft.group.reduce." SYMBOL "." SUFFIX, T)                              \
  DECLARE_COLLECTIVE(T weft_group_scan_inclusive_##OP, "weft.group.inclusive." SYMBOL "." SUFFIX, T)                   \
  DECLARE_COLLECTIVE(T weft_group_scan_exclusive_##OP, "weft.group.exclusive." SYMBOL "." SUFFIX, T)                   \
  DECLARE_COLLECTIVE(T weft_lane_reduce_##OP, "weft.lane.reduce." SYMBOL "." SUFFIX, T)                                \
  DECLARE_COLLECTIVE(T weft_lane_scan_inclusive_##OP, "weft.lane.inclusive." SYMBOL "." SUFFIX, T)                     \
  DECLARE_COLLECTIVE(T weft_lane_scan_exclusive_##OP, "weft.lane.exclusive." SYMBOL "." SUFFIX, T)                     \
  DECLARE_COLLECTIVE(T weft_lane_cluster_##OP, "weft.lane.cluster." SYMBOL "." SUFFIX, T, uint)

// A broadcast reads one linear local id or lane, the same for all; a shuffle reads a lane for each. Lanes are taken
// modulo weft_lane_count().
#define DECLARE_COLLECTIVES(T, SUFFIX, SIGN)                                                                           \
  DECLARE_COLLECTIVE(T weft_group_broadcast, "weft.group.broadcast." SUFFIX, T, size_t)                                \
  DECLARE_COLLECTIVE(T weft_lane_broadcast, "weft.lane.broadcast." SUFFIX, T, uint)                                    \
  DECLARE_COLLECTIVE(T weft_lane_shuffle, "weft.lane.shuffle." SUFFIX, T, uint)                                        \
  DECLARE_OPERATION(T, SUFFIX, add, "add")                                                                             \
  DECLARE_OPERATION(T, SUFFIX, mul, "mul")                                                                             \
  DECLARE_OPERATION(T, SUFFIX, min, SIGN "min")                                                                        \
  DECLARE_OPERATION(T, SUFFIX, max, SIGN "max")
#define DECLARE_INTEGER_COLLECTIVES(T, SUFFIX, SIGN)                                                                   \
  DECLARE_COLLECTIVES(T, SUFFIX, SIGN)                                                                                 \
  DECLARE_OPERATION(T, SUFFIX, and, "and")                                                                             \
  DECLARE_OPERATION(T, SUFFIX, or, "or")                                                                               \
  DECLARE_OPERATION(T, SUFFIX, xor, "xor")
DECLARE_INTEGER_COLLECTIVES(char, "i8", "s")
DECLARE_INTEGER_COLLECTIVES(uchar, "u8", "u")
DECLARE_INTEGER_COLLECTIVES(short, "i16", "s")
DECLARE_INTEGER_COLLECTIVES(ushort, "u16", "u")
DECLARE_INTEGER_COLLECTIVES(int, "i32", "s")
DECLARE_INTEGER_COLLECTIVES(uint, "u32", "u")
DECLARE_INTEGER_COLLECTIVES(long, "i64", "s")
DECLARE_INTEGER_COLLECTIVES(ulong, "u64", "u")
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
DECLARE_COLLECTIVES(half, "f16", "f")
DECLARE_COLLECTIVES(float, "f32", "f")
DECLARE_COLLECTIVES(double, "f64", "f")

// The number of the address space that holds an address: 0 for private, 1 for global, 3 for local.
PURE uint weft_address_space(const generic void *address) __asm__("weft.address.space");

// Calls the runtime, for one work-item after another.
ulong weft_serve(enum Service what, ulong handle, ulong value, uint index, uint bytes,
                 generic void *data) __asm__("weft.serve");

// SLEEF's function of that name, such as sinf_u10, on floats or doubles. It is called a register at a time, so all
// widths give the same bits.
#define DECLARE_SLEEF(T, NAME, ...) PURE T sleef_##NAME(__VA_ARGS__) __asm__("weft.sleef." #NAME);

// The CPU's estimates: good to 11 bits, or to 8 where they are coarse. See estimates.h.
PURE float weft_reciprocal_estimate(float x) __asm__("weft.estimate.reciprocal");
PURE float weft_rsqrt_estimate(float x) __asm__("weft.estimate.rsqrt");

// Lowering replaces the rest by constants and plain values.
PURE int weft_has_fma(void) __asm__("weft.has.fma");
PURE int weft_coarse_estimates(void) __asm__("weft.coarse.estimates");
PURE int weft_relaxed_math(void) __asm__("weft.relaxed.math");
// The ImageDescriptor::Format at that address.
PURE uint weft_image_format(const global void *descriptor) __asm__("weft.image.format");
// Declares a function that gives the bits of an opaque type: an image's descriptor or a sampler's flags.
#define DECLARE_BITS_OF(TYPE, NAME)                                                                                    \
  __attribute__((overloadable)) PURE ulong weft_bits_of(TYPE) __asm__("weft.bits.of." NAME);

// Lowering itself emits two more, which the library does not call:
//   ptr addrspace(1) weft.program.variables()
//   i32 weft.print(ptr addrspace(2) format, ptr addrspace(2) arguments, i32 count, ptr values)
