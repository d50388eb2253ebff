// The math builtins on float.
#define PRECISION 32

#include "families.h"
#include "native.h"
