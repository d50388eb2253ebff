#include "weft/check/Suppressions.h"

#include "weft/abi/Checks.h"
#include "weft/build/Files.h"

#include <algorithm>
#include <fnmatch.h>

namespace weft::check {
namespace {

constexpr size_t LargestFile = 1 << 20;

std::string_view trimmed(std::string_view Text) {
  constexpr std::string_view Blanks = " \t";
  Text.remove_prefix(std::min(Text.find_first_not_of(Blanks), Text.size()));
  return Text.substr(0, Text.find_last_not_of(Blanks) + 1);
}

bool matches(const std::string &Pattern, const std::string &Text) {
  return fnmatch(Pattern.c_str(), Text.c_str(), 0) == 0;
}

/// A pattern need not spell out a file's folders.
bool matches(const std::string &Pattern, const Frame &At) {
  const auto MatchesPath = [&](const std::string &Path) {
    return matches(Pattern, Path) || matches("*/" + Pattern, Path);
  };
  return matches(Pattern, At.Function) || MatchesPath(At.File) || MatchesPath(At.File + ':' + std::to_string(At.Line));
}

} // namespace

std::optional<Suppressions> Suppressions::load(const std::string &Path, std::string &Problem) {
  const std::optional<std::string> Contents = build::readStart(build::openToRead(Path), LargestFile + 1);
  if (!Contents || Contents->size() > LargestFile) {
    Problem =
        Contents ? "the suppressions in " + Path + " take more than 1 MiB" : "cannot read suppressions from " + Path;
    return std::nullopt;
  }
  constexpr std::string_view ByteOrderMark = "\xef\xbb\xbf";
  std::string_view Rest = *Contents;
  Rest.remove_prefix(Rest.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0);
  Suppressions Loaded;
  for (unsigned Number = 1; !Rest.empty(); ++Number) {
    const size_t End = std::min(Rest.find_first_of("\r\n"), Rest.size());
    const std::string_view Line = trimmed(Rest.substr(0, End));
    Rest.remove_prefix(std::min(End + (Rest.substr(End, 2) == "\r\n" ? 2 : 1), Rest.size()));
    if (Line.empty() || Line.starts_with('#'))
      continue;
    const size_t Colon = Line.find(':');
    const std::string Check(trimmed(Line.substr(0, Colon)));
    const std::string_view Pattern = Colon == std::string_view::npos ? "" : trimmed(Line.substr(Colon + 1));
    const auto IsMeant = [&](std::string_view Name) { return matches(Check, std::string(Name)); };
    if (Pattern.empty() || std::ranges::none_of(abi::CheckNames, IsMeant)) {
      Problem = Path + ':' + std::to_string(Number) + ": expected CHECK:PATTERN, with the name of a check or *";
      return std::nullopt;
    }
    Loaded.Rules.push_back({Check, std::string(Pattern)});
  }
  return Loaded;
}

bool Suppressions::accept(const Finding &Found) const {
  return std::ranges::any_of(Rules, [&](const Rule &Each) {
    const auto IsNamed = [&](const Place &At) {
      return std::ranges::any_of(At.Frames, [&](const Frame &Call) { return matches(Each.Pattern, Call); });
    };
    return matches(Each.Check, Found.Check) &&
           (matches(Each.Pattern, Found.Kernel) || std::ranges::any_of(Found.Places, IsNamed));
  });
}

} // namespace weft::check
