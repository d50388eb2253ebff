// convert_short and convert_ushort.
#include "to-integer.h"

CONVERSIONS_TO(short)
CONVERSIONS_TO(ushort)
