#include "inputs.h"

kernel void k(BUFFERS) { POWERS(float); }
