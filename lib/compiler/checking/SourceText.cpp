#include "weft/compiler/checking/SourceText.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Generated sources have lines of any length, and each site would hold a copy.
constexpr size_t LongestLine = 400;

/// The same however the file ends its lines.
std::string nameOfProgram(StringRef Text) {
  Text.consume_front("\xef\xbb\xbf");
  std::string Plain = Text.str();
  std::erase(Plain, '\r');
  SmallVector<StringRef> Parts;
  const bool HasKernel = Regex("kernel[^;{}]*void[[:space:]]+([[:alpha:]_][[:alnum:]_]*)").match(Plain, &Parts);
  return '<' + (HasKernel ? Parts[1] : "source").str() + '-' +
         utohexstr(xxh3_64bits(Plain) >> 32, /*LowerCase=*/true, 8) + '>';
}

} // namespace

DenseMap<uint64_t, StringRef> numberLines(const DIFile &File) {
  DenseMap<uint64_t, StringRef> Numbered;
  uint64_t Number = 1;
  bool IsOwn = true;
  const StringRef Text = File.getSource().value_or("");
  for (const StringRef Line : split(Text, '\n')) {
    StringRef Directive = Line.ltrim();
    const bool IsDirective = Directive.consume_front("#");
    Directive = Directive.ltrim();
    Directive.consume_front("line");
    Directive = Directive.ltrim();
    if (uint32_t Next = 0; IsDirective && !Directive.consumeInteger(10, Next)) {
      Number = Next;
      if (const StringRef Name = Directive.split('"').second.split('"').first; !Name.empty())
        IsOwn = Name.ends_with(File.getFilename());
      continue;
    }
    if (IsOwn)
      Numbered[Number] = Line.rtrim().take_front(LongestLine);
    ++Number;
  }
  return Numbered;
}

std::string pathOf(const DIFile &File) {
  const StringRef Name = File.getFilename();
  if (Name == "<source>")
    return nameOfProgram(File.getSource().value_or(""));
  if (Name.starts_with("<") || sys::path::is_absolute(Name))
    return Name.str();
  SmallString<128> Path(File.getDirectory());
  sys::path::append(Path, Name);
  sys::path::remove_dots(Path);
  return Path.str().str();
}

} // namespace weft::compiler
