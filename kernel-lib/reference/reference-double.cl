// The reference's math functions on double.
#define PRECISION 64

#include "families.h"
#include "gamma.h"
