// vloadn and vstoren. Each becomes one access of exactly N elements, with the alignment of an element.
// The offset is taken as signed, because programs pass -1 to mean the vector before.
#include "overloads.h"

#define DEFINE_LOAD(T, N, SPACE)                                                                                       \
  BUILTIN T##N vload##N(size_t offset, const SPACE T *p) {                                                             \
    T##N data;                                                                                                         \
    __builtin_memcpy(&data, p + (ptrdiff_t)offset * N, N * sizeof(T));                                                 \
    return data;                                                                                                       \
  }
FOR_TYPES(FOR_VECTOR_SIZES, FOR_READABLE_SPACES, DEFINE_LOAD)

#define DEFINE_STORE(T, N, SPACE)                                                                                      \
  BUILTIN void vstore##N(T##N data, size_t offset, SPACE T *p) {                                                       \
    __builtin_memcpy(p + (ptrdiff_t)offset * N, &data, N * sizeof(T));                                                 \
  }
FOR_TYPES(FOR_VECTOR_SIZES, FOR_WRITABLE_SPACES, DEFINE_STORE)
