#include "inputs.h"

kernel void k(BUFFERS) {
  RESULTS(half2);
  const half2 x = (half2)(any_half(WORD(0)), any_half(WORD(1))), y = x.yx;
  half2 second;
  PUT(exp(x)), PUT(log(x)), PUT(sincos(x, &second)), PUT(second), PUT(pow(x, y)), PUT(tanh(x)), PUT(rsqrt(x));
  PUT(fract(x, &second)), PUT(normalize(x)), PUT(mix(x, y, x * y)), PUT(dot(x, y));
}
