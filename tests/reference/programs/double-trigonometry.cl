#include "inputs.h"

kernel void k(BUFFERS) { TRIGONOMETRY(double); }
