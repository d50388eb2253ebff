// Where the numbers lie in the elements that a kernel's pointers point to.
#pragma once

#include "weft/abi/Encoding.h"

namespace weft::abi {

enum class NumberKind : uint8_t { Unsigned, Signed, Float };

/// A scalar, or a vector or array of them.
struct Field {
  std::string Name; ///< What follows the element in C, such as ".position"; empty if it is the whole element.
  uint64_t Offset = 0;
  NumberKind Kind = NumberKind::Unsigned;
  uint32_t Bytes = 1; ///< Of each number: 1, 2, 4 or 8.
  uint64_t Count = 1;
};

/// Bytes that belong to no field are padding.
struct ElementLayout {
  uint64_t Size = 0; ///< 0 if the type is not known.
  std::vector<Field> Fields;
};

struct LayoutRequest {
  std::string Bitcode; ///< Of an executable. Structs and typedefs are known only if it was built with -g.
  std::string Kernel;
};

struct LayoutResult {
  std::string Log;
  std::vector<ElementLayout> Arguments;
};

WEFT_FIELDS(Field, Name, Offset, Kind, Bytes, Count)
WEFT_FIELDS(ElementLayout, Size, Fields)
WEFT_FIELDS(LayoutRequest, Bitcode, Kernel)
WEFT_FIELDS(LayoutResult, Log, Arguments)

} // namespace weft::abi
