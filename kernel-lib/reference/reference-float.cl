// The reference's math functions on float. Those on half round these.
#define PRECISION 32

#include "families.h"

// These cancel too much for one double to do.
BUILTIN double reference_lgamma(double);
BUILTIN double reference_tgamma(double);
BUILTIN float reference_lgamma(float x) { return reference_lgamma((double)x); }
BUILTIN float reference_tgamma(float x) { return reference_tgamma((double)x); }

// For the native_ and half_ functions of these names.
BUILTIN float reference_divide(float x, float y) { return x / y; }
BUILTIN float reference_sqrt(float x) { return __builtin_elementwise_sqrt(x); }
BUILTIN float reference_recip(float x) { return 1 / x; }
