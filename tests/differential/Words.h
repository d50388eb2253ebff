// The little that the generator and the shrinker need to read of OpenCL C.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>

namespace weft::differential {

inline bool isWordCharacter(char Letter) { return std::isalnum(Letter) || Letter == '_'; }

inline int braceBalance(const std::string &Line) {
  return static_cast<int>(std::ranges::count(Line, '{') - std::ranges::count(Line, '}'));
}

inline size_t countWord(const std::string &Text, const std::string &Word) {
  size_t Count = 0;
  for (size_t At = Text.find(Word); At != std::string::npos; At = Text.find(Word, At + 1))
    Count += (At == 0 || !isWordCharacter(Text[At - 1])) && !isWordCharacter(Text[At + Word.size()]);
  return Count;
}

} // namespace weft::differential
