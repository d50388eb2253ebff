// convert_char and convert_uchar.
#include "to-integer.h"

CONVERSIONS_TO(char)
CONVERSIONS_TO(uchar)
