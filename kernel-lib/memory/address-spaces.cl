// The functions that tell where a generic pointer points.
#include "overloads.h"

enum { PRIVATE_SPACE = 0, GLOBAL_SPACE = 1, LOCAL_SPACE = 3 };

// Clang turns to_global into a call of __to_global, and so on.
#define DEFINE_CAST(SPACE, NUMBER)                                                                                     \
  SPACE void *__to_##SPACE(generic void *p) { return weft_address_space(p) == NUMBER ? (SPACE void *)p : NULL; }
DEFINE_CAST(private, PRIVATE_SPACE)
DEFINE_CAST(global, GLOBAL_SPACE)
DEFINE_CAST(local, LOCAL_SPACE)

BUILTIN cl_mem_fence_flags get_fence(const generic void *p) {
  return weft_address_space(p) == LOCAL_SPACE ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(generic void *p) { return get_fence((const generic void *)p); }
