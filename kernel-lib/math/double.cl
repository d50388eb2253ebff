// The math builtins on double.
#define PRECISION 64

#include "families.h"
