#pragma once

#include "Boundary.h"

#include "weft/runtime/Image.h"

namespace weft {

inline Image &unwrapImage(cl_mem Handle) {
  MemoryObject &Memory = unwrap<MemoryObject>(Handle);
  require(Memory.isImage(), CL_INVALID_MEM_OBJECT, "the memory object is not an image");
  return static_cast<Image &>(Memory);
}

/// Pitch, or Least where it is 0.
inline size_t checkedPitch(size_t Pitch, size_t Least, cl_int Code) {
  require(Pitch == 0 || Pitch >= Least, Code, "a pitch is less than the size of a row or slice");
  return Pitch ? Pitch : Least;
}

inline size_t checkedProduct(size_t Pitch, size_t Count, cl_int Code) {
  size_t Product = 0;
  require(!__builtin_mul_overflow(Pitch, Count, &Product), Code, "a pitch is so large that the size overflows");
  return Product;
}

} // namespace weft
