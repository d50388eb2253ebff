// For the few builtins in which a flushed step would spoil a result that is itself normal.
#pragma once

#include "intrinsics.h"

// Whether the kernel runs with denormals as zeros. Lowering replaces it by a constant.
PURE int weft_flushes_denormals(void) __asm__("weft.flushes.denormals");
