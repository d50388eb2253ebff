// Functions on the bits of a number, which are the same for half, float and double.
#pragma once

#include "forms.h"

#define DEFINE_NEXTAFTER(T)                                                                                            \
  BUILTIN T nextafter(T x, T y) {                                                                                      \
    typedef SIGNED(T, ) word;                                                                                          \
    word step = (x < y) == (x > 0) ? 1 : -1;                                                                           \
    T next = AS(T, (word)((UNSIGNED(T, ))AS(word, x) + step));                                                         \
    T least = __builtin_elementwise_copysign(AS(T, (word)1), y);                                                       \
    return x == y ? y : __builtin_isunordered(x, y) ? x + y : x == 0 ? least : next;                                   \
  }                                                                                                                    \
  FORMS_2(SMALL, nextafter, T, T)

// QUIET is the bits of a quiet NaN with no payload.
#define DEFINE_NAN(T, CODE, QUIET, N)                                                                                  \
  BUILTIN T##N nan(CODE##N code) { return AS(T##N, (CODE##N)(code | (CODE)QUIET)); }
