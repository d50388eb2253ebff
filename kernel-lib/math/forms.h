// Makes the vector and pointer forms of a math builtin from its scalar form.
//
// The forms of a SMALL function hold a call for each component. Those of a LARGE one loop over the components of a
// long vector, so that a kernel gets one inlined copy of it and not sixteen.
#pragma once

#include "overloads.h"

// clang-format off
enum {
  INDEX_s0, INDEX_s1, INDEX_s2, INDEX_s3, INDEX_s4, INDEX_s5, INDEX_s6, INDEX_s7,
  INDEX_s8, INDEX_s9, INDEX_sa, INDEX_sb, INDEX_sc, INDEX_sd, INDEX_se, INDEX_sf
};
// clang-format on

#define COMPONENT(VECTOR, S) VECTOR.S
#define ELEMENT(ARRAY, S) ARRAY[INDEX_##S]
#define UNPACKED(N, VECTOR) {COMPONENTS_##N(COMPONENT, VECTOR)}
#define PACKED(T, N, ARRAY) (T##N)(COMPONENTS_##N(ELEMENT, ARRAY))

#define STEP(CALL, NAME, S) results[INDEX_##S] = CALL(NAME, INDEX_##S)
#define SMALL(CALL, NAME, N) COMPONENTS_##N(STEP, CALL, NAME);
#define LARGE(CALL, NAME, N)                                                                                           \
  if (N <= 4) {                                                                                                        \
    SMALL(CALL, NAME, N)                                                                                               \
  } else {                                                                                                             \
    _Pragma("nounroll") for (int i = 0; i < N; ++i) results[i] = CALL(NAME, i);                                        \
  }

#define CALL_1(NAME, I) NAME(as[I])
#define VECTOR_FORM_1(SIZE, NAME, R, A, N)                                                                             \
  BUILTIN R##N NAME(A##N a) {                                                                                          \
    A as[] = UNPACKED(N, a);                                                                                           \
    R results[N];                                                                                                      \
    SIZE(CALL_1, NAME, N)                                                                                              \
    return PACKED(R, N, results);                                                                                      \
  }

#define CALL_2(NAME, I) NAME(as[I], bs[I])
#define VECTOR_FORM_2(SIZE, NAME, T, B, N)                                                                             \
  BUILTIN T##N NAME(T##N a, B##N b) {                                                                                  \
    T as[] = UNPACKED(N, a), results[N];                                                                               \
    B bs[] = UNPACKED(N, b);                                                                                           \
    SIZE(CALL_2, NAME, N)                                                                                              \
    return PACKED(T, N, results);                                                                                      \
  }

#define FORMS_1(SIZE, NAME, T) FOR_VECTOR_SIZES(VECTOR_FORM_1, SIZE, NAME, T, T)
#define FORMS_2(SIZE, NAME, T, B) FOR_VECTOR_SIZES(VECTOR_FORM_2, SIZE, NAME, T, B)

// A function with a second result, of type OUT, is written for a private pointer.
#define CALL_1_OUT(NAME, I) NAME(as[I], &seconds[I])
#define VECTOR_FORM_1_OUT(SIZE, NAME, T, OUT, N)                                                                       \
  BUILTIN T##N NAME(T##N a, private OUT##N *out) {                                                                     \
    T as[] = UNPACKED(N, a), results[N];                                                                               \
    OUT seconds[N];                                                                                                    \
    SIZE(CALL_1_OUT, NAME, N)                                                                                          \
    *out = PACKED(OUT, N, seconds);                                                                                    \
    return PACKED(T, N, results);                                                                                      \
  }

#define CALL_2_OUT(NAME, I) NAME(as[I], bs[I], &seconds[I])
#define VECTOR_FORM_2_OUT(SIZE, NAME, T, OUT, N)                                                                       \
  BUILTIN T##N NAME(T##N a, T##N b, private OUT##N *out) {                                                             \
    T as[] = UNPACKED(N, a), bs[] = UNPACKED(N, b), results[N];                                                        \
    OUT seconds[N];                                                                                                    \
    SIZE(CALL_2_OUT, NAME, N)                                                                                          \
    *out = PACKED(OUT, N, seconds);                                                                                    \
    return PACKED(T, N, results);                                                                                      \
  }

#define THROUGH_PRIVATE(NAME, RESULT, SECOND, ...)                                                                     \
  {                                                                                                                    \
    SECOND second;                                                                                                     \
    RESULT result = NAME(__VA_ARGS__, &second);                                                                        \
    *out = second;                                                                                                     \
    return result;                                                                                                     \
  }
#define SPACE_FORM_1(NAME, T, OUT, SPACE, N)                                                                           \
  BUILTIN T##N NAME(T##N a, SPACE OUT##N *out) THROUGH_PRIVATE(NAME, T##N, OUT##N, a)
#define SPACE_FORM_2(NAME, T, OUT, SPACE, N)                                                                           \
  BUILTIN T##N NAME(T##N a, T##N b, SPACE OUT##N *out) THROUGH_PRIVATE(NAME, T##N, OUT##N, a, b)

#define FORMS_1_OUT(SIZE, NAME, T, OUT)                                                                                \
  FOR_VECTOR_SIZES(VECTOR_FORM_1_OUT, SIZE, NAME, T, OUT) FOR_SHARED_SPACES(FOR_SIZES, SPACE_FORM_1, NAME, T, OUT)
#define FORMS_2_OUT(SIZE, NAME, T, OUT)                                                                                \
  FOR_VECTOR_SIZES(VECTOR_FORM_2_OUT, SIZE, NAME, T, OUT) FOR_SHARED_SPACES(FOR_SIZES, SPACE_FORM_2, NAME, T, OUT)

// All forms of a function that is one of LLVM's operations on whole vectors.
#define OPERATION_1(NAME, OPERATION, T, N)                                                                             \
  BUILTIN T##N NAME(T##N a) { return __builtin_elementwise_##OPERATION(a); }
#define OPERATION_2(NAME, OPERATION, T, N)                                                                             \
  BUILTIN T##N NAME(T##N a, T##N b) { return __builtin_elementwise_##OPERATION(a, b); }
