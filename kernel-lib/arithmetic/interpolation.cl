// What the specification calls the common functions: bounds, steps, blends and angles.
#include "overloads.h"

#pragma OPENCL FP_CONTRACT ON

// min and max are the specification's own formulas, each one instruction of x86. Only clamp must drop a NaN.
#define DEFINE_FUNCTIONS(T)                                                                                            \
  BUILTIN T min(T x, T y) { return y < x ? y : x; }                                                                    \
  BUILTIN T max(T x, T y) { return x < y ? y : x; }                                                                    \
  BUILTIN T clamp(T x, T least, T most) {                                                                              \
    return __builtin_elementwise_minnum(__builtin_elementwise_maxnum(x, least), most);                                 \
  }                                                                                                                    \
  BUILTIN T degrees(T angle) { return angle * (T)(180 / M_PI); }                                                       \
  BUILTIN T radians(T angle) { return angle * (T)(M_PI / 180); }                                                       \
  BUILTIN T mix(T x, T y, T share) { return x + (y - x) * share; }                                                     \
  BUILTIN T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }                                                       \
  BUILTIN T smoothstep(T first, T last, T x) {                                                                         \
    const T t = clamp((x - first) / (last - first), (T)0, (T)1);                                                       \
    return t * t * (3 - 2 * t);                                                                                        \
  }                                                                                                                    \
  BUILTIN T sign(T x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }                                              \
  VECTOR_FORMS_1(degrees, T)                                                                                           \
  VECTOR_FORMS_1(radians, T)                                                                                           \
  VECTOR_FORMS_1(sign, T)                                                                                              \
  VECTOR_FORMS_2(min, T)                                                                                               \
  VECTOR_FORMS_2(max, T)                                                                                               \
  VECTOR_FORMS_2(step, T)                                                                                              \
  VECTOR_FORMS_3(clamp, T)                                                                                             \
  VECTOR_FORMS_3(mix, T)                                                                                               \
  VECTOR_FORMS_3(smoothstep, T)
FOR_FLOAT_TYPES(DEFINE_FUNCTIONS)

#define DEFINE_SCALAR_PARAMETERS(T, N)                                                                                 \
  WITH_SCALAR_SECOND(min, T, T, N)                                                                                     \
  WITH_SCALAR_SECOND(max, T, T, N)                                                                                     \
  BUILTIN T##N clamp(T##N x, T least, T most) { return clamp(x, (T##N)least, (T##N)most); }                            \
  BUILTIN T##N mix(T##N x, T##N y, T share) { return mix(x, y, (T##N)share); }                                         \
  BUILTIN T##N step(T edge, T##N x) { return step((T##N)edge, x); }                                                    \
  BUILTIN T##N smoothstep(T first, T last, T##N x) { return smoothstep((T##N)first, (T##N)last, x); }
FOR_FLOAT_TYPES(FOR_VECTOR_SIZES, DEFINE_SCALAR_PARAMETERS)
