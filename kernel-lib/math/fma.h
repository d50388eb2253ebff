// mad and fma. On a CPU without the instruction, fma follows Boldo and Melquiond, "Emulation of a FMA and correctly
// rounded sums: proved algorithms using rounding to odd" (2008).
#pragma once

#include "representation.h"

// The value head + tail, where the head alone is that value rounded.
typedef struct {
  double head, tail;
} double_pair;

INLINE double_pair exact_sum(double a, double b) {
  double sum = a + b, b_part = sum - a;
  return (double_pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

// An inexact sum gets an odd last bit, so that a later rounding to fewer bits is as good as the only one.
INLINE double sum_rounded_to_odd(double a, double b) {
  double_pair sum = exact_sum(a, b);
  ulong truncated = as_ulong(sum.head) - ((as_ulong(sum.head) ^ as_ulong(sum.tail)) >> 63);
  return __builtin_islessgreater(sum.tail, 0.0) ? as_double(truncated | 1) : sum.head;
}

#if PRECISION == 32

HELPER float emulated_fma(float a, float b, float c) { return sum_rounded_to_odd((double)a * b, c); }

#else

INLINE double upper_half(double x) {
  double spread = x * (0x1p27 + 1);
  return spread - (spread - x);
}

INLINE double_pair exact_product(double a, double b) {
  double a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1, product = a * b;
  return (double_pair){product, a1 * b1 - product + a1 * b2 + a2 * b1 + a2 * b2};
}

// Scales the product to about 1, where nothing overflows or underflows, and the result back.
HELPER double emulated_fma(double a, double b, double c) {
  if (a == 0 || b == 0 || !is_finite(a) || !is_finite(b))
    return a * b + c;
  int a_exponent, b_exponent, c_exponent;
  double_pair product = exact_product(frexp(a, &a_exponent), frexp(b, &b_exponent));
  double addend = frexp(c, &c_exponent);
  int exponent = a_exponent + b_exponent, gap = c_exponent - exponent;
  if (!is_finite(c) || (c != 0 && gap > 60))
    return c;

  // Far below the product, only the sign of the addend matters.
  double_pair upper = exact_sum(ldexp(addend, gap < -200 ? -200 : gap), product.head);
  double_pair sum = exact_sum(upper.head, sum_rounded_to_odd(upper.tail, product.tail));
  double result = ldexp(sum.head, exponent);

  // A denormal result has been rounded again. If that met a tie, the tail decides it.
  double lost = sum.head - ldexp(result, -exponent);
  bool wrong_side = magnitude(lost) == ldexp(0.5, -1074 - exponent) && lost * sum.tail > 0;
  return wrong_side ? with_sign_of(result + with_sign_of(0x1p-1074, lost), sum.head) : result;
}

#endif

#define CALL_3(NAME, I) NAME(as[I], bs[I], cs[I])
#define EMULATED_FMA_FORM(T, N)                                                                                        \
  HELPER T##N emulated_fma(T##N a, T##N b, T##N c) {                                                                   \
    T as[] = UNPACKED(N, a), bs[] = UNPACKED(N, b), cs[] = UNPACKED(N, c), results[N];                                 \
    LARGE(CALL_3, emulated_fma, N)                                                                                     \
    return PACKED(T, N, results);                                                                                      \
  }
FOR_VECTOR_SIZES(EMULATED_FMA_FORM, real)

#define DEFINE_FMA(T, N)                                                                                               \
  BUILTIN T##N fma(T##N a, T##N b, T##N c) {                                                                           \
    if (weft_has_fma())                                                                                                \
      return __builtin_elementwise_fma(a, b, c);                                                                       \
    return emulated_fma(a, b, c);                                                                                      \
  }                                                                                                                    \
  BUILTIN T##N mad(T##N a, T##N b, T##N c) { _Pragma("OPENCL FP_CONTRACT ON") return a * b + c; }
FOR_SIZES(DEFINE_FMA, real)
