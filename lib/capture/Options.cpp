#include "weft/capture/Options.h"

#include <algorithm>

namespace weft::capture {
namespace {

constexpr std::string_view Blanks = " \t\n\v\f\r";

struct Option {
  std::string Spelling;
  std::string Meaning; ///< Without quotes and escapes.
};

/// Quotes as Weft's compiler takes them: a single one counts only where a path starts, so -DC='x' keeps its meaning.
Option takeWord(std::string_view &Text) {
  std::string Word;
  size_t At = 0;
  for (char Quote = 0; At < Text.size() && (Quote != 0 || Blanks.find(Text[At]) == std::string_view::npos); ++At) {
    const char C = Text[At];
    if (C == '\\' && Text.substr(At + 1, 1).find_first_of("\" \\") == 0)
      Word += Text[++At];
    else if (Quote != 0 && C == Quote)
      Quote = 0;
    else if (Quote == 0 && (C == '"' || (C == '\'' && (Word.empty() || Word == "-I"))))
      Quote = C;
    else
      Word += C;
  }
  Option Taken{std::string(Text.substr(0, At)), std::move(Word)};
  Text.remove_prefix(At);
  return Taken;
}

std::vector<Option> parse(std::string_view Text) {
  std::vector<Option> Options;
  bool IsValue = false;
  for (size_t Start = 0; (Start = Text.find_first_not_of(Blanks)) != std::string_view::npos;) {
    Text.remove_prefix(Start);
    const Option Word = takeWord(Text);
    if (IsValue) {
      Options.back().Spelling += ' ' + Word.Spelling;
      Options.back().Meaning += Word.Meaning;
    } else {
      Options.push_back(Word);
    }
    IsValue = !IsValue && (Word.Meaning == "-D" || Word.Meaning == "-U" || Word.Meaning == "-I");
  }
  return Options;
}

} // namespace

std::vector<std::string> splitOptions(std::string_view Text) {
  const std::vector<Option> Options = parse(Text);
  std::vector<std::string> Spellings(Options.size());
  std::ranges::transform(Options, Spellings.begin(), &Option::Spelling);
  return Spellings;
}

std::vector<std::string> includeFolders(std::string_view Text) {
  std::vector<std::string> Folders;
  for (const Option &Each : parse(Text))
    if (Each.Meaning.starts_with("-I"))
      Folders.push_back(Each.Meaning.substr(2));
  return Folders;
}

} // namespace weft::capture
