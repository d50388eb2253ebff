// The atomics of OpenCL 1.x, named atomic_* or atom_*. They promise no ordering, but programs build locks from the two
// exchanges, so those keep the compiler from moving other accesses.
#include "overloads.h"

#define DEFINE_FETCH(NAME, OP, T, SPACE)                                                                               \
  BUILTIN T NAME(volatile SPACE T *p, T value) { return __atomic_fetch_##OP((SPACE T *)p, value, __ATOMIC_RELAXED); }

#define DEFINE_ATOMICS(PREFIX, T, SPACE)                                                                               \
  DEFINE_FETCH(PREFIX##_add, add, T, SPACE)                                                                            \
  DEFINE_FETCH(PREFIX##_sub, sub, T, SPACE)                                                                            \
  DEFINE_FETCH(PREFIX##_min, min, T, SPACE)                                                                            \
  DEFINE_FETCH(PREFIX##_max, max, T, SPACE)                                                                            \
  DEFINE_FETCH(PREFIX##_and, and, T, SPACE)                                                                            \
  DEFINE_FETCH(PREFIX##_or, or, T, SPACE)                                                                              \
  DEFINE_FETCH(PREFIX##_xor, xor, T, SPACE)                                                                            \
  BUILTIN T PREFIX##_inc(volatile SPACE T *p) { return PREFIX##_add(p, (T)1); }                                        \
  BUILTIN T PREFIX##_dec(volatile SPACE T *p) { return PREFIX##_add(p, (T) - 1); }                                     \
  BUILTIN T PREFIX##_xchg(volatile SPACE T *p, T value) {                                                              \
    return __atomic_exchange_n((SPACE T *)p, value, __ATOMIC_ACQ_REL);                                                 \
  }                                                                                                                    \
  BUILTIN T PREFIX##_cmpxchg(volatile SPACE T *p, T expected, T value) {                                               \
    __atomic_compare_exchange_n((SPACE T *)p, &expected, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);            \
    return expected;                                                                                                   \
  }
FOR_SHARED_SPACES(DEFINE_ATOMICS, atomic, int)
FOR_SHARED_SPACES(DEFINE_ATOMICS, atomic, uint)
FOR_SHARED_SPACES(DEFINE_ATOMICS, atom, int)
FOR_SHARED_SPACES(DEFINE_ATOMICS, atom, uint)
FOR_SHARED_SPACES(DEFINE_ATOMICS, atom, long)
FOR_SHARED_SPACES(DEFINE_ATOMICS, atom, ulong)

#define DEFINE_FLOAT_EXCHANGE(SPACE)                                                                                   \
  BUILTIN float atomic_xchg(volatile SPACE float *p, float value) {                                                    \
    return AS(float, atomic_xchg((volatile SPACE uint *)p, AS(uint, value)));                                          \
  }
FOR_SHARED_SPACES(DEFINE_FLOAT_EXCHANGE)
