#include "inputs.h"

float normal_distribution(float x) { return 0.5f * erfc(-x / sqrt(2.0f)); }

kernel void k(BUFFERS) {
  RESULTS(float);
  const float spot = 50 + 20 * unit(WORD(0)), strike = 50 + 20 * unit(WORD(1)), years = 2 + unit(WORD(2));
  const float swing = 0.3f * sqrt(years), d = (log(spot / strike) + 0.065f * years) / swing;
  PUT(spot * normal_distribution(d) - strike * exp(-0.02f * years) * normal_distribution(d - swing));
  PUT(spot / 3), PUT(spot / sqrt(years)), PUT(pow(spot, years)), PUT(sin(spot)), PUT(length((float2)(1e-30f, 0)));
}
