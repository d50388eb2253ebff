#include "Headers.h"

#include "weft/capture/Folder.h"
#include "weft/capture/Options.h"

#include <algorithm>
#include <filesystem>

namespace weft::recorder {
namespace {

using std::filesystem::path;

constexpr size_t LargestHeader = 64 << 20;
constexpr size_t MostHeaders = 4096;

std::vector<std::string> includedNames(std::string_view Text) {
  constexpr std::string_view Directive = "include";
  std::vector<std::string> Names;
  const auto SkipBlanks = [&] { Text.remove_prefix(std::min(Text.size(), Text.find_first_not_of(" \t"))); };
  for (size_t Hash = 0; (Hash = Text.find('#')) != std::string_view::npos;) {
    Text.remove_prefix(Hash + 1);
    SkipBlanks();
    if (!Text.starts_with(Directive))
      continue;
    Text.remove_prefix(Directive.size());
    SkipBlanks();
    if (Text.starts_with('"') || Text.starts_with('<'))
      Names.emplace_back(Text.substr(1, Text.find_first_of("\">\n", 1) - 1));
  }
  return Names;
}

} // namespace

void addIncludedFiles(capture::Unit &Source) {
  std::vector<std::string> Folders = capture::includeFolders(Source.Options);
  Folders.insert(Folders.begin(), ".");
  // A header is named by its path below one of the folders, which is how a compiler finds an embedded one.
  const auto Find = [&](const path &Wanted) {
    const std::string Name = Wanted.lexically_normal();
    if (std::ranges::any_of(Source.Headers, [&](const capture::Header &Known) { return Known.Name == Name; }))
      return true;
    return std::ranges::any_of(Folders, [&](const std::string &Folder) {
      std::optional<std::string> Text = capture::readSmallFile(Folder / Wanted, LargestHeader);
      if (Text)
        Source.Headers.push_back({Name, std::move(*Text)});
      return Text.has_value();
    });
  };
  for (const std::string &Name : includedNames(Source.Text))
    Find(Name);
  for (size_t Next = 0; Next < std::min(Source.Headers.size(), MostHeaders); ++Next)
    for (const std::string &Name : includedNames(Source.Headers[Next].Text))
      if (!Find(path(Source.Headers[Next].Name).parent_path() / Name))
        Find(Name);
}

} // namespace weft::recorder
