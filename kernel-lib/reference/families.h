// The compiler calls reference_sin in place of sin, native_sin and half_sin, and so on.
//
// Users keep the results of these functions, so NO CHANGE HERE MAY MOVE A BIT. That is why they share nothing with the
// usual functions, which may be tuned, and use no other library. They take only operations that every CPU rounds
// alike, with no fma. Each computes a few more digits than it returns, mostly from a Taylor series, and rounds once.
#pragma once

#include "angles.h"
#include "error-functions.h"
#include "powers.h"
#include "sines.h"
