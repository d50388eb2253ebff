#include "inputs.h"

kernel void k(BUFFERS) { ARITHMETIC(half); }
