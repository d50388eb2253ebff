// Declares for users' programs the builtins that Clang does not know. The front end reads this only for a program that
// uses one of them, so its length costs the others nothing. Guard each family by its extension's macro, and #undef
// every macro, since the program's own text follows.

#define __WEFT_BUILTIN __attribute__((overloadable, convergent))

#ifdef cl_khr_extended_async_copies
#define __WEFT_COPIES(TO, FROM)                                                                                        \
  __WEFT_BUILTIN event_t async_work_group_copy_2D2D(TO void *, size_t, const FROM void *, size_t, size_t, size_t,      \
                                                    size_t, size_t, size_t, event_t);                                  \
  __WEFT_BUILTIN event_t async_work_group_copy_3D3D(TO void *, size_t, const FROM void *, size_t, size_t, size_t,      \
                                                    size_t, size_t, size_t, size_t, size_t, size_t, event_t);
__WEFT_COPIES(__local, __global)
__WEFT_COPIES(__global, __local)
#endif

#define __WEFT_SCANS(PREFIX, OP, T)                                                                                    \
  __WEFT_BUILTIN T PREFIX##_reduce##OP(T);                                                                             \
  __WEFT_BUILTIN T PREFIX##_scan_inclusive##OP(T);                                                                     \
  __WEFT_BUILTIN T PREFIX##_scan_exclusive##OP(T);

// cl_khr_work_group_uniform_arithmetic.
#if defined(__opencl_c_work_group_collective_functions) || __OPENCL_C_VERSION__ == 200
#define __WEFT_GROUP_INTEGER(T)                                                                                        \
  __WEFT_SCANS(work_group, _mul, T)                                                                                    \
  __WEFT_SCANS(work_group, _and, T)                                                                                    \
  __WEFT_SCANS(work_group, _or, T)                                                                                     \
  __WEFT_SCANS(work_group, _xor, T)
__WEFT_GROUP_INTEGER(int)
__WEFT_GROUP_INTEGER(uint)
__WEFT_GROUP_INTEGER(long)
__WEFT_GROUP_INTEGER(ulong)
__WEFT_SCANS(work_group, _logical_and, int)
__WEFT_SCANS(work_group, _logical_or, int)
__WEFT_SCANS(work_group, _logical_xor, int)
__WEFT_SCANS(work_group, _mul, float)
#ifdef cl_khr_fp64
__WEFT_SCANS(work_group, _mul, double)
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__WEFT_SCANS(work_group, _mul, half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif
#endif

#define __WEFT_SIZES(M, T) M(T) M(T##2) M(T##3) M(T##4) M(T##8) M(T##16)

#define __WEFT_SHUFFLES(T)                                                                                             \
  __WEFT_BUILTIN T intel_sub_group_shuffle(T, uint);                                                                   \
  __WEFT_BUILTIN T intel_sub_group_shuffle_xor(T, uint);                                                               \
  __WEFT_BUILTIN T intel_sub_group_shuffle_up(T, T, uint);                                                             \
  __WEFT_BUILTIN T intel_sub_group_shuffle_down(T, T, uint);

#define __WEFT_BROADCAST(T) __WEFT_BUILTIN T intel_sub_group_broadcast(T, uint);

#define __WEFT_NARROW_TYPE(T)                                                                                          \
  __WEFT_SIZES(__WEFT_SHUFFLES, T)                                                                                     \
  __WEFT_SIZES(__WEFT_BROADCAST, T)                                                                                    \
  __WEFT_SCANS(intel_sub_group, _add, T)                                                                               \
  __WEFT_SCANS(intel_sub_group, _min, T)                                                                               \
  __WEFT_SCANS(intel_sub_group, _max, T)

#if __OPENCL_C_VERSION__ >= 200
#define __WEFT_IMAGE_ACCESSES(M, ONE_WAY, NAME, T) M(ONE_WAY, NAME, T) M(__read_write, NAME, T)
#else
#define __WEFT_IMAGE_ACCESSES(M, ONE_WAY, NAME, T) M(ONE_WAY, NAME, T)
#endif
#define __WEFT_IMAGE_READ(ACCESS, NAME, T) __WEFT_BUILTIN T NAME(ACCESS image2d_t, int2);
#define __WEFT_IMAGE_WRITE(ACCESS, NAME, T) __WEFT_BUILTIN void NAME(ACCESS image2d_t, int2, T);

#define __WEFT_BLOCK(SUFFIX, T, N)                                                                                     \
  __WEFT_BUILTIN T##N intel_sub_group_block_read##SUFFIX##N(const __global T *);                                       \
  __WEFT_BUILTIN void intel_sub_group_block_write##SUFFIX##N(__global T *, T##N);                                      \
  __WEFT_IMAGE_ACCESSES(__WEFT_IMAGE_READ, __read_only, intel_sub_group_block_read##SUFFIX##N, T##N)                   \
  __WEFT_IMAGE_ACCESSES(__WEFT_IMAGE_WRITE, __write_only, intel_sub_group_block_write##SUFFIX##N, T##N)
#define __WEFT_BLOCKS(SUFFIX, T)                                                                                       \
  __WEFT_BLOCK(SUFFIX, T, ) __WEFT_BLOCK(SUFFIX, T, 2) __WEFT_BLOCK(SUFFIX, T, 4) __WEFT_BLOCK(SUFFIX, T, 8)

#ifdef cl_intel_subgroups
__WEFT_SIZES(__WEFT_SHUFFLES, int)
__WEFT_SIZES(__WEFT_SHUFFLES, uint)
__WEFT_SIZES(__WEFT_SHUFFLES, float)
__WEFT_SHUFFLES(long)
__WEFT_SHUFFLES(ulong)
#ifdef cl_khr_fp64
__WEFT_SHUFFLES(double)
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__WEFT_SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif
__WEFT_BLOCKS(, uint)
__WEFT_BLOCKS(_ui, uint)
#endif

#ifdef cl_intel_subgroups_char
__WEFT_NARROW_TYPE(char)
__WEFT_NARROW_TYPE(uchar)
__WEFT_BLOCKS(_uc, uchar)
__WEFT_BLOCK(_uc, uchar, 16)
#endif

#ifdef cl_intel_subgroups_short
__WEFT_NARROW_TYPE(short)
__WEFT_NARROW_TYPE(ushort)
__WEFT_BLOCKS(_us, ushort)
__WEFT_BLOCK(_us, ushort, 16)
#endif

#ifdef cl_intel_subgroups_long
__WEFT_BLOCKS(_ul, ulong)
#endif

#undef __WEFT_BUILTIN
#undef __WEFT_COPIES
#undef __WEFT_SCANS
#undef __WEFT_GROUP_INTEGER
#undef __WEFT_SIZES
#undef __WEFT_SHUFFLES
#undef __WEFT_BROADCAST
#undef __WEFT_NARROW_TYPE
#undef __WEFT_IMAGE_ACCESSES
#undef __WEFT_IMAGE_READ
#undef __WEFT_IMAGE_WRITE
#undef __WEFT_BLOCK
#undef __WEFT_BLOCKS
