// convert_int and convert_uint.
#include "to-integer.h"

CONVERSIONS_TO(int)
CONVERSIONS_TO(uint)
