// All math builtins on the type that PRECISION names.
//
// Each is written for one work-item and is widened after inlining. So they use selects where they can, have no tables,
// and keep rare arguments behind UNLIKELY, which costs nothing more unless some lane needs it.
#pragma once

#include "arithmetic.h"
#include "exponential.h"
#include "fma.h"
#include "hyperbolic.h"
#include "inverse-trigonometric.h"
#include "logarithm.h"
#include "power.h"
#include "remainder.h"
#include "representation.h"
#include "roots.h"
#include "special.h"
#include "trigonometric.h"
