#include "inputs.h"

kernel void k(BUFFERS) { TRIGONOMETRY(float); }
