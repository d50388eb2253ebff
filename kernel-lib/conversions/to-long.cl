// convert_long and convert_ulong.
#include "to-integer.h"

CONVERSIONS_TO(long)
CONVERSIONS_TO(ulong)
