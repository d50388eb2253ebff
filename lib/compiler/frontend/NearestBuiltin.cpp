#include "NearestBuiltin.h"

#include "weft/compiler/builtins/Builtins.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// What SPIR-V knows of a builtin's parameters, and the guesses that the name adds.
struct Parameters {
  explicit Parameters(StringRef Symbol) {
    const std::string Demangled = demangle(Symbol);
    for (const StringRef Parameter : split(StringRef(Demangled).split('(').second, ',')) {
      IsUnsigned.push_back(Parameter.contains("unsigned"));
      SmallVector<StringRef> Words;
      SplitString(Parameter, Words, " *()");
      for (const StringRef Word : Words)
        if (!is_contained({"const", "volatile", "_Atomic", "atomic", "signed", "unsigned"}, Word))
          Types += Word.starts_with("memory_") ? "int" : Word;
      Types += Parameter.contains('*') ? "*," : ",";
    }
  }

  /// The first parameters tell whether the operation is signed, so they weigh most.
  SmallVector<bool> differencesFrom(const Parameters &Other) const {
    SmallVector<bool> Differences;
    for (auto [Own, Others] : zip(IsUnsigned, Other.IsUnsigned))
      Differences.push_back(Own != Others);
    return Differences;
  }

  std::string Types;
  SmallVector<bool> IsUnsigned;
};

} // namespace

StringRef nearestBuiltin(StringRef Symbol) {
  if (!findBuiltin(Symbol).empty())
    return Symbol;
  StringRef Rest = Symbol;
  size_t NameLength = 0;
  if (!Rest.consume_front("_Z") || Rest.consumeInteger(10, NameLength))
    return {};

  const Parameters Wanted(Symbol);
  StringRef Best;
  SmallVector<bool> BestDifferences;
  for (const StringRef Candidate : builtinsStartingWith(Symbol.take_front(Symbol.size() - Rest.size() + NameLength))) {
    const Parameters Offered(Candidate);
    const SmallVector<bool> Differences = Offered.differencesFrom(Wanted);
    if (Offered.Types == Wanted.Types && (Best.empty() || Differences < BestDifferences)) {
      Best = Candidate;
      BestDifferences = Differences;
    }
  }
  return Best;
}

} // namespace weft::compiler
