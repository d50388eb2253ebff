// Relational functions. OpenCL C's own comparisons give what these must: 1 for a scalar, and -1 in a vector.
#include "overloads.h"

#define TRUTH(T, N) IF_SCALAR(N, int, SIGNED(T, N))
#define MAGNITUDE(X) __builtin_elementwise_abs(X)
#define SMALLEST_NORMAL_half HALF_MIN
#define SMALLEST_NORMAL_float FLT_MIN
#define SMALLEST_NORMAL_double DBL_MIN

#define DEFINE_TESTS(T, N)                                                                                             \
  BUILTIN TRUTH(T, N) isequal(T##N x, T##N y) { return x == y; }                                                       \
  BUILTIN TRUTH(T, N) isnotequal(T##N x, T##N y) { return x != y; }                                                    \
  BUILTIN TRUTH(T, N) isgreater(T##N x, T##N y) { return x > y; }                                                      \
  BUILTIN TRUTH(T, N) isgreaterequal(T##N x, T##N y) { return x >= y; }                                                \
  BUILTIN TRUTH(T, N) isless(T##N x, T##N y) { return x < y; }                                                         \
  BUILTIN TRUTH(T, N) islessequal(T##N x, T##N y) { return x <= y; }                                                   \
  BUILTIN TRUTH(T, N) islessgreater(T##N x, T##N y) { return (x < y) | (x > y); }                                      \
  BUILTIN TRUTH(T, N) isordered(T##N x, T##N y) { return (x == x) & (y == y); }                                        \
  BUILTIN TRUTH(T, N) isunordered(T##N x, T##N y) { return (x != x) | (y != y); }                                      \
  BUILTIN TRUTH(T, N) isnan(T##N x) { return x != x; }                                                                 \
  BUILTIN TRUTH(T, N) isinf(T##N x) { return MAGNITUDE(x) == (T)INFINITY; }                                            \
  BUILTIN TRUTH(T, N) isfinite(T##N x) { return MAGNITUDE(x) < (T)INFINITY; }                                          \
  BUILTIN TRUTH(T, N) isnormal(T##N x) { return isfinite(x) & (MAGNITUDE(x) >= SMALLEST_NORMAL_##T); }                 \
  BUILTIN TRUTH(T, N) signbit(T##N x) { return AS(SIGNED(T, N), x) < (SIGNED(T, N))0; }
FOR_FLOAT_TYPES(FOR_SIZES, DEFINE_TESTS)

// Halving, as the vectorizer does not split LLVM's reductions into components.
#define DEFINE_HALVING(NAME, OP, T, N)                                                                                 \
  BUILTIN int NAME(T##N x) { return NAME(x.lo) OP NAME(x.hi); }
#define DEFINE_VOTE(NAME, OP, T)                                                                                       \
  BUILTIN int NAME(T x) { return x < 0; }                                                                              \
  FOR_POWER_OF_TWO_SIZES(DEFINE_HALVING, NAME, OP, T)                                                                  \
  BUILTIN int NAME(T##3 x) { return NAME(x.xy) OP NAME(x.z); }
FOR_SIGNED_TYPES(DEFINE_VOTE, any, |)
FOR_SIGNED_TYPES(DEFINE_VOTE, all, &)

// By component, since Clang turns a conditional on vectors into masks that LLVM does not make a select again.
#define BY_TOP_BIT(CONDITION, S) (CONDITION.S < 0 ? b.S : a.S)
#define DEFINE_SELECTS(T, N)                                                                                           \
  BUILTIN T##N select(T##N a, T##N b, SIGNED(T, N) c) {                                                                \
    return IF_SCALAR(N, c ? b : a, (T##N)(COMPONENTS_##N(BY_TOP_BIT, c)));                                             \
  }                                                                                                                    \
  BUILTIN T##N select(T##N a, T##N b, UNSIGNED(T, N) c) { return select(a, b, AS(SIGNED(T, N), c)); }                  \
  BUILTIN T##N bitselect(T##N a, T##N b, T##N c) {                                                                     \
    typedef UNSIGNED(T, N) Bits;                                                                                       \
    return AS(T##N, (Bits)((AS(Bits, a) & ~AS(Bits, c)) | (AS(Bits, b) & AS(Bits, c))));                               \
  }
FOR_TYPES(FOR_SIZES, DEFINE_SELECTS)
