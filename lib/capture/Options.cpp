#include "weft/capture/Options.h"

#include <cctype>

namespace weft::capture {

std::vector<std::string> splitOptions(std::string_view Text) {
  std::vector<std::string> Options(1);
  bool Quoted = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    std::string &Last = Options.back();
    if (Quoted || std::isspace(static_cast<unsigned char>(Text[At])) == 0) {
      Quoted ^= Text[At] == '"';
      Last += Text[At];
      if (Text[At] == '\\' && At + 1 < Text.size())
        Last += Text[++At];
    } else if (!Last.empty() && Last != "-D" && Last != "-U" && Last != "-I") {
      Options.emplace_back();
    }
  }
  std::erase(Options, "");
  return Options;
}

std::vector<std::string> includeFolders(std::string_view Text) {
  std::vector<std::string> Folders;
  for (const std::string &Option : splitOptions(Text)) {
    if (!Option.starts_with("-I"))
      continue;
    std::string &Folder = Folders.emplace_back(Option.substr(2));
    std::erase_if(Folder, [](char C) { return C == '"' || C == '\\'; });
  }
  return Folders;
}

} // namespace weft::capture
