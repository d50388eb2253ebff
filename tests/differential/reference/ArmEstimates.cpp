#include "reference/ArmEstimates.h"

#include <cmath>

namespace weft::differential {

// Both look at the first 8 bits of the fraction, take the middle of that step, and round their result to 9 bits.

float armReciprocalEstimate(float X) {
  if (X == 0 || !std::isfinite(X))
    return 1 / X;
  int Exponent = 0;
  const int Middle = 2 * static_cast<int>(std::frexp(std::abs(double{X}), &Exponent) * 512) + 1;
  const int Rounded = ((1 << 19) / Middle + 1) / 2;
  return static_cast<float>(std::copysign(std::ldexp(Rounded / 256.0, -Exponent), X));
}

float armRsqrtEstimate(float X) {
  if (X <= 0 || !std::isfinite(X))
    return 1 / std::sqrt(X);
  int Exponent = 0;
  double Fraction = std::frexp(double{X}, &Exponent);
  if (Exponent % 2 != 0) {
    Fraction /= 2;
    ++Exponent;
  }
  const int Step = static_cast<int>(Fraction * 512), Middle = Step < 256 ? 2 * Step + 1 : 2 * (Step | 1);
  int Root = 512;
  while (Middle * (Root + 1) * (Root + 1) < 1 << 28)
    ++Root;
  const int Rounded = (Root + 1) / 2;
  return static_cast<float>(std::ldexp(Rounded / 256.0, -Exponent / 2));
}

} // namespace weft::differential
