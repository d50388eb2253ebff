// What the runtime asks the compiler about source code: the host's, and a program's.
#pragma once

#include "weft/abi/CheckTable.h"

namespace weft::abi {

struct CodeAddress {
  std::string Module;   ///< The path of an executable or a library.
  uint64_t Address = 0; ///< As that file numbers them.
};

struct SymbolRequest {
  std::vector<CodeAddress> Addresses;
};

struct SymbolResult {
  std::string Log;
  /// For each address, from the innermost function that was inlined there. A line is 0 where it is not known.
  std::vector<std::vector<SourceFrame>> Frames;
};

struct CoveredPlace {
  uint32_t Line = 0;
  uint32_t Column = 0;
  uint32_t Ways = 0; ///< Of a branch; 0 for a line.
};

struct CoveredFile {
  std::string Path;
  std::string Text; ///< Empty unless the program holds it.
  std::vector<CoveredPlace> Places;
};

struct InventoryRequest {
  std::string Bitcode;
};

/// All that coverage could count, in kernels that are never launched too.
struct InventoryResult {
  std::string Log;
  std::vector<CoveredFile> Files;
};

WEFT_FIELDS(CodeAddress, Module, Address)
WEFT_FIELDS(SymbolRequest, Addresses)
WEFT_FIELDS(SymbolResult, Log, Frames)
WEFT_FIELDS(CoveredPlace, Line, Column, Ways)
WEFT_FIELDS(CoveredFile, Path, Text, Places)
WEFT_FIELDS(InventoryRequest, Bitcode)
WEFT_FIELDS(InventoryResult, Log, Files)

} // namespace weft::abi
