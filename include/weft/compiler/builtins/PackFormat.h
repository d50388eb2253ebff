// The builtin library as weft-pack writes it: a count, that many PackedSymbols sorted by name, and the bytes that they
// point to. Reading one function touches only a few pages of it, however large the library grows.
#pragma once

#include <cstdint>

namespace weft::compiler {

struct PackedRange {
  uint32_t Offset; ///< From the start of the pack.
  uint32_t Size;
};

struct PackedSymbol {
  PackedRange Name;
  PackedRange Bitcode; ///< A small module that defines this symbol and a few of its neighbours.
};

} // namespace weft::compiler
