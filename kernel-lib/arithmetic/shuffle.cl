// shuffle and shuffle2, from vectors of size M to one of size N. A constant mask folds to plain moves.
#include "overloads.h"

#define PICK(M, S) x[mask.S & (M - 1)]
#define PICK_EITHER(M, S) (mask.S & M ? second.S : first.S)

#define DEFINE_SHUFFLES(T, M, N)                                                                                       \
  BUILTIN T##N shuffle(T##M x, UNSIGNED(T, N) mask) { return (T##N)(COMPONENTS_##N(PICK, M)); }                        \
  BUILTIN T##N shuffle2(T##M x, T##M y, UNSIGNED(T, N) mask) {                                                         \
    const T##N first = shuffle(x, mask), second = shuffle(y, mask);                                                    \
    return (T##N)(COMPONENTS_##N(PICK_EITHER, M));                                                                     \
  }
#define DEFINE_FROM(T, M)                                                                                              \
  DEFINE_SHUFFLES(T, M, 2) DEFINE_SHUFFLES(T, M, 4) DEFINE_SHUFFLES(T, M, 8) DEFINE_SHUFFLES(T, M, 16)
FOR_TYPES(FOR_POWER_OF_TWO_SIZES, DEFINE_FROM)
