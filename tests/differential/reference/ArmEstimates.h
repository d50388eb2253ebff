// FRECPE and FRSQRTE, which Arm's architecture defines to the bit.
#pragma once

namespace weft::differential {

float armReciprocalEstimate(float X);
float armRsqrtEstimate(float X);

} // namespace weft::differential
