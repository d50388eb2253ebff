// Geometric functions.
#include "estimates.h"
#include "flushing.h"
#include "overloads.h"

#pragma OPENCL FP_CONTRACT ON

#define FOR_POINT_SIZES(M, ...) M(__VA_ARGS__, 2) M(__VA_ARGS__, 3) M(__VA_ARGS__, 4)

#define DEFINE_PRODUCTS(T)                                                                                             \
  BUILTIN T dot(T p, T q) { return p * q; }                                                                            \
  BUILTIN T dot(T##2 p, T##2 q) { return p.y * q.y + dot(p.x, q.x); }                                                  \
  BUILTIN T dot(T##3 p, T##3 q) { return p.z * q.z + dot(p.xy, q.xy); }                                                \
  BUILTIN T dot(T##4 p, T##4 q) { return p.w * q.w + dot(p.xyz, q.xyz); }                                              \
  BUILTIN T##3 cross(T##3 p, T##3 q) { return rounded_product(p.yzx, q.zxy) - rounded_product(p.zxy, q.yzx); }         \
  BUILTIN T##4 cross(T##4 p, T##4 q) { return (T##4)(cross(p.xyz, q.xyz), 0); }

// Fusing one of its two products would make cross(p, p) differ from zero.
HELPER float3 rounded_product(float3 p, float3 q) { return p * q; }
HELPER double3 rounded_product(double3 p, double3 q) { return p * q; }

DEFINE_PRODUCTS(float)
DEFINE_PRODUCTS(double)

#define DEFINE_ON_A_LINE(T)                                                                                            \
  BUILTIN T length(T p) { return __builtin_elementwise_abs(p); }                                                       \
  BUILTIN T distance(T p, T q) { return length(p - q); }                                                               \
  BUILTIN T normalize(T p) { return length(p) > 0 ? __builtin_elementwise_copysign((T)1, p) : p; }
FOR_FLOAT_TYPES(DEFINE_ON_A_LINE)

// Where the sum of squares is not a normal number, the point is scaled by a power of two that makes it one.
#define DEFINE_LENGTHS(T, SMALLEST, SHRINK, GROW, N)                                                                   \
  BUILTIN T length(T##N p) {                                                                                           \
    const T square = dot(p, p);                                                                                        \
    if (UNLIKELY(!weft_relaxed_math() & ((square < SMALLEST) | (square == INFINITY)))) {                               \
      const T##N scaled = p * (square > 1 ? SHRINK : GROW);                                                            \
      return __builtin_elementwise_sqrt(dot(scaled, scaled)) * (square > 1 ? 1 / SHRINK : 1 / GROW);                   \
    }                                                                                                                  \
    return __builtin_elementwise_sqrt(square);                                                                         \
  }                                                                                                                    \
  BUILTIN T distance(T##N p, T##N q) { return length(p - q); }                                                         \
  BUILTIN T##N normalize(T##N p) {                                                                                     \
    T square = dot(p, p);                                                                                              \
    if (UNLIKELY((square < SMALLEST) | (square == INFINITY))) {                                                        \
      p *= square > 1 ? SHRINK : GROW;                                                                                 \
      const T##N infinite_axes = __builtin_elementwise_abs(p) == INFINITY ? (T##N)1 : (T##N)0;                         \
      p = dot(p, p) == INFINITY ? __builtin_elementwise_copysign(infinite_axes, p) : p;                                \
      square = dot(p, p) == 0 ? 1 : dot(p, p);                                                                         \
    }                                                                                                                  \
    return p * (1 / __builtin_elementwise_sqrt(square));                                                               \
  }
// A square that is flushed must be too small to count.
#define SMALLEST_SUM(PREFIX) (weft_flushes_denormals() ? PREFIX##_MIN / PREFIX##_EPSILON : PREFIX##_MIN)
FOR_POINT_SIZES(DEFINE_LENGTHS, float, SMALLEST_SUM(FLT), 0x1p-66f, 0x1p100f)
FOR_POINT_SIZES(DEFINE_LENGTHS, double, SMALLEST_SUM(DBL), 0x1p-514, 0x1p600)

// The square of any half is a normal float.
#define WIDENED(N, P) CONVERT(float##N, N, P)
#define DEFINE_THROUGH_FLOAT(T, N)                                                                                     \
  BUILTIN T dot(T##N p, T##N q) { return dot(WIDENED(N, p), WIDENED(N, q)); }                                          \
  BUILTIN T length(T##N p) { return __builtin_elementwise_sqrt(dot(WIDENED(N, p), WIDENED(N, p))); }                   \
  BUILTIN T distance(T##N p, T##N q) { return distance(WIDENED(N, p), WIDENED(N, q)); }                                \
  BUILTIN T##N normalize(T##N p) { return CONVERT(T##N, N, normalize(WIDENED(N, p))); }
FOR_POINT_SIZES(DEFINE_THROUGH_FLOAT, half)
BUILTIN half dot(half p, half q) { return p * q; }
BUILTIN half3 cross(half3 p, half3 q) { return CONVERT(half3, 3, cross(WIDENED(3, p), WIDENED(3, q))); }
BUILTIN half4 cross(half4 p, half4 q) { return (half4)(cross(p.xyz, q.xyz), 0); }

#define DEFINE_FAST(T, N)                                                                                              \
  BUILTIN T fast_length(T##N p) { return __builtin_elementwise_sqrt(dot(p, p)); }                                      \
  BUILTIN T fast_distance(T##N p, T##N q) { return fast_length(p - q); }                                               \
  BUILTIN T##N fast_normalize(T##N p) {                                                                                \
    const T square = dot(p, p);                                                                                        \
    return p * (square < FLT_MIN ? 1 : rsqrt_estimate(square));                                                        \
  }
DEFINE_FAST(float, )
FOR_POINT_SIZES(DEFINE_FAST, float)
