// How a kernel test states what it expects. run-kernels gives every kernel the same arguments:
//   verdicts  one for each work-item; the test fails unless each has made a check and passed them all
//   counting  ELEMENTS ints, 0, 1, 2 and so on, between pages that fault
//   output    as many zeros, guarded likewise
//   shared    16 KiB of local memory
#pragma once
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct {
  uint checks, failed_line;
  ulong actual, expected;
} Verdict;

#define OVERLOADED static __attribute__((overloadable, unused))
#define MEMORY_PARAMETERS const global int *counting, global int *output, local int *shared

#ifdef SUB_GROUP_SIZE
#define KERNEL kernel __attribute__((intel_reqd_sub_group_size(SUB_GROUP_SIZE)))
#else
#define KERNEL kernel
#endif

// The body sees the linear global id as `id`. The optional argument is code for the kernel's own scope, where `local`
// variables must be declared.
#define TEST(NAME, ...)                                                                                                \
  static void NAME##_body(private Verdict *verdict, int id, MEMORY_PARAMETERS);                                        \
  KERNEL void NAME(global Verdict *verdicts, MEMORY_PARAMETERS) {                                                      \
    Verdict verdict = {0};                                                                                             \
    __VA_ARGS__;                                                                                                       \
    NAME##_body(&verdict, get_global_linear_id(), counting, output, shared);                                           \
    verdicts[get_global_linear_id()] = verdict;                                                                        \
  }                                                                                                                    \
  static void NAME##_body(private Verdict *verdict, int id, MEMORY_PARAMETERS)

static void record(private Verdict *verdict, uint line, bool right, ulong actual, ulong expected) {
  verdict->checks += 1;
  verdict->failed_line = right ? verdict->failed_line : line;
  verdict->actual = right ? verdict->actual : actual;
  verdict->expected = right ? verdict->expected : expected;
}

#define DEFINE_VECTOR_CHECKS(T, N, FIRST, REST)                                                                        \
  OVERLOADED void expect(private Verdict *verdict, uint line, T##N actual, T##N expected) {                            \
    expect(verdict, line, actual.FIRST, expected.FIRST);                                                               \
    expect(verdict, line, actual.REST, expected.REST);                                                                 \
  }                                                                                                                    \
  OVERLOADED T##N hide(T##N x, int zero) { return (T##N)(hide(x.FIRST, zero), hide(x.REST, zero)); }

#define DEFINE_CHECKS(T, BITS)                                                                                         \
  OVERLOADED void expect(private Verdict *verdict, uint line, T actual, T expected) {                                  \
    const bool both_nan = (actual != actual) & (expected != expected);                                                 \
    record(verdict, line, (as_##BITS(actual) == as_##BITS(expected)) | both_nan, as_##BITS(actual),                    \
           as_##BITS(expected));                                                                                       \
  }                                                                                                                    \
  OVERLOADED T hide(T x, int zero) { return as_##T((BITS)(as_##BITS(x) ^ zero)); }                                     \
  DEFINE_VECTOR_CHECKS(T, 2, lo, hi)                                                                                   \
  DEFINE_VECTOR_CHECKS(T, 3, xy, z)                                                                                    \
  DEFINE_VECTOR_CHECKS(T, 4, lo, hi)                                                                                   \
  DEFINE_VECTOR_CHECKS(T, 8, lo, hi)                                                                                   \
  DEFINE_VECTOR_CHECKS(T, 16, lo, hi)
DEFINE_CHECKS(char, uchar)
DEFINE_CHECKS(uchar, uchar)
DEFINE_CHECKS(short, ushort)
DEFINE_CHECKS(ushort, ushort)
DEFINE_CHECKS(int, uint)
DEFINE_CHECKS(uint, uint)
DEFINE_CHECKS(long, ulong)
DEFINE_CHECKS(ulong, ulong)
DEFINE_CHECKS(half, ushort)
DEFINE_CHECKS(float, uint)
DEFINE_CHECKS(double, ulong)

// The bits must be those of the expected value in the actual one's type; any NaN equals any other.
#define EXPECT(ACTUAL, ...) expect(verdict, __LINE__, ACTUAL, (__typeof__(ACTUAL))(__VA_ARGS__))
#define EXPECT_TRUE(CONDITION) EXPECT((CONDITION) ? 1 : 0, 1)
#define EXPECT_NEAR(ACTUAL, EXPECTED, TOLERANCE) EXPECT_TRUE(fabs((double)(ACTUAL) / (EXPECTED) - 1) <= (TOLERANCE))

// A value that the compiler can neither fold nor keep scalar.
#define VARYING(T, ...) hide((T)(__VA_ARGS__), counting[id] - id)

// Well mixed bits, different for each seed.
__attribute__((unused)) static ulong scramble(ulong seed) {
  seed = (seed + 1) * 0x9E3779B97F4A7C15ul;
  seed = (seed ^ seed >> 31) * 0xD6E8FEB86659FD93ul;
  return seed ^ seed >> 32;
}

#define FOR_WIDE_INTEGER_TYPES(M) M(int) M(uint) M(long) M(ulong)
#define FOR_INTEGER_TYPES(M) M(char) M(uchar) M(short) M(ushort) FOR_WIDE_INTEGER_TYPES(M)
#define FOR_FLOAT_TYPES(M) M(half) M(float) M(double)
#define FOR_TYPES(M) FOR_INTEGER_TYPES(M) FOR_FLOAT_TYPES(M)

#define BITS(T) ((int)sizeof(T) * 8)
#define IS_FLOAT(T) ((T)0.5f != 0)
#define IS_SIGNED(T) ((T) - 1 < 0)
#define LARGEST(T) (IS_FLOAT(T) ? (T)INFINITY : (T)(ULONG_MAX >> (64 - BITS(T) + IS_SIGNED(T))))
#define SMALLEST(T) ((T)(IS_SIGNED(T) ? -LARGEST(T) - 1 : 0))

#define EPSILON_half HALF_EPSILON
#define EPSILON_float FLT_EPSILON
#define EPSILON_double DBL_EPSILON

#define GROUP_ITEMS ((int)(get_local_size(0) * get_local_size(1) * get_local_size(2)))
#define LOCAL_ID ((int)get_local_linear_id())
