#include "weft/compiler/builtins/Builtins.h"

#include "weft/compiler/builtins/PackFormat.h"

#include <algorithm>
#include <span>

using namespace llvm;

// Embedded.S defines these.
extern "C" {
extern const uint32_t WeftPack[], WeftBaseHeaderSize, WeftDeclarationsSize;
extern const char WeftBaseHeader[], WeftDeclarations[];
}

namespace weft::compiler {
namespace {

StringRef bytesOf(PackedRange Range) { return {reinterpret_cast<const char *>(WeftPack) + Range.Offset, Range.Size}; }

/// The symbols that do not sort before the name.
std::span<const PackedSymbol> symbolsFrom(StringRef Name) {
  const auto *First = reinterpret_cast<const PackedSymbol *>(WeftPack + 1);
  const PackedSymbol *End = First + WeftPack[0];
  return {std::partition_point(First, End, [&](const PackedSymbol &S) { return bytesOf(S.Name) < Name; }), End};
}

} // namespace

StringRef findBuiltin(StringRef Symbol) {
  const auto Rest = symbolsFrom(Symbol);
  return !Rest.empty() && bytesOf(Rest.front().Name) == Symbol ? bytesOf(Rest.front().Bitcode) : StringRef();
}

std::vector<StringRef> builtinsStartingWith(StringRef Prefix) {
  std::vector<StringRef> Names;
  for (const PackedSymbol &Symbol : symbolsFrom(Prefix)) {
    if (!bytesOf(Symbol.Name).starts_with(Prefix))
      break;
    Names.push_back(bytesOf(Symbol.Name));
  }
  return Names;
}

StringRef sourceName(StringRef Symbol) {
  unsigned Length = 0;
  return Symbol.consume_front("_Z") && !Symbol.consumeInteger(10, Length) ? Symbol.take_front(Length) : "";
}

StringRef baseHeader() { return {WeftBaseHeader, WeftBaseHeaderSize}; }

StringRef declarationsHeader() { return {WeftDeclarations, WeftDeclarationsSize}; }

} // namespace weft::compiler
