// Defines the reduction and the two scans of an operation, as PREFIX_reduce_OP and so on. SCOPE is group or lane.
#pragma once

#include "overloads.h"

#define FOR_FORMS(M, ...) M(__VA_ARGS__, reduce) M(__VA_ARGS__, scan_inclusive) M(__VA_ARGS__, scan_exclusive)

#define DEFINE_FORM(PREFIX, SCOPE, OP, T, FORM)                                                                        \
  BUILTIN T PREFIX##_##FORM##_##OP(T x) { return weft_##SCOPE##_##FORM##_##OP(x); }

// The last mask turns the identity of `and`, all ones, into 1.
#define DEFINE_LOGICAL_FORM(PREFIX, SCOPE, OP, FORM)                                                                   \
  BUILTIN int PREFIX##_##FORM##_logical_##OP(int predicate) { return weft_##SCOPE##_##FORM##_##OP(predicate != 0) & 1; }

#define DEFINE_SUM_AND_BOUNDS(PREFIX, SCOPE, T)                                                                        \
  FOR_FORMS(DEFINE_FORM, PREFIX, SCOPE, add, T)                                                                        \
  FOR_FORMS(DEFINE_FORM, PREFIX, SCOPE, min, T)                                                                        \
  FOR_FORMS(DEFINE_FORM, PREFIX, SCOPE, max, T)

#define DEFINE_ARITHMETIC(PREFIX, SCOPE, T)                                                                            \
  DEFINE_SUM_AND_BOUNDS(PREFIX, SCOPE, T)                                                                              \
  FOR_FORMS(DEFINE_FORM, PREFIX, SCOPE, mul, T)

#define DEFINE_BITWISE(PREFIX, SCOPE, T)                                                                               \
  FOR_FORMS(DEFINE_FORM, PREFIX, SCOPE, and, T)                                                                        \
  FOR_FORMS(DEFINE_FORM, PREFIX, SCOPE, or, T)                                                                         \
  FOR_FORMS(DEFINE_FORM, PREFIX, SCOPE, xor, T)

#define DEFINE_LOGICAL(PREFIX, SCOPE)                                                                                  \
  FOR_FORMS(DEFINE_LOGICAL_FORM, PREFIX, SCOPE, and)                                                                   \
  FOR_FORMS(DEFINE_LOGICAL_FORM, PREFIX, SCOPE, or)                                                                    \
  FOR_FORMS(DEFINE_LOGICAL_FORM, PREFIX, SCOPE, xor)
