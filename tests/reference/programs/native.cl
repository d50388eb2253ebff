#include "inputs.h"

kernel void k(BUFFERS) {
  RESULTS(float);
  const float x = any_float(WORD(0)), y = any_float(WORD(1));
  PUT(native_sin(x)), PUT(native_cos(x)), PUT(native_tan(x)), PUT(native_exp(x)), PUT(native_exp2(x));
  PUT(native_exp10(x)), PUT(native_log(x)), PUT(native_log2(x)), PUT(native_log10(x)), PUT(native_powr(x, y));
  PUT(native_sqrt(x)), PUT(native_rsqrt(x)), PUT(native_recip(x)), PUT(native_divide(x, y));
  PUT(half_recip(x)), PUT(half_rsqrt(x)), PUT(half_sqrt(x)), PUT(half_divide(x, y)), PUT(half_log(x));
  PUT(fast_normalize((float2)(x, y)).x), PUT(fast_length((float2)(x, y)));
}
