// Parsers for the kinds of value that settings have. Each is a SettingRow::Parse for the field that it is given.
#pragma once

#include "weft/settings/Settings.h"

#include <charconv>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace weft {

/// Whether Accepts holds for each part of the text between commas, even an empty one.
template <class Predicate> bool acceptsEachPart(std::string_view Text, Predicate Accepts) {
  for (size_t Start = 0; Start <= Text.size();) {
    const std::string_view Part = Text.substr(Start, Text.find(',', Start) - Start);
    if (!Accepts(Part))
      return false;
    Start += Part.size() + 1;
  }
  return true;
}

inline std::optional<uint64_t> parseNumber(std::string_view Text) {
  uint64_t Value = 0;
  const char *End = Text.data() + Text.size();
  const auto [Stop, Error] = std::from_chars(Text.data(), Text.data() + Text.size(), Value);
  return Error == std::errc() && Stop == End ? std::optional(Value) : std::nullopt;
}

template <class T, class Field>
bool parseChoice(std::string_view Text, Field &Into, std::initializer_list<std::pair<std::string_view, T>> Choices) {
  for (const auto &[Name, Value] : Choices)
    if (Text == Name) {
      Into = Value;
      return true;
    }
  return false;
}

template <auto Field> bool parseText(std::string_view Text, Settings &Into) {
  Into.*Field = Text;
  return true;
}

template <auto Field> bool parseSwitch(std::string_view Text, Settings &Into) {
  return parseChoice<bool>(Text, Into.*Field,
                           {{"1", true}, {"on", true}, {"true", true}, {"0", false}, {"off", false}, {"false", false}});
}

template <auto Field, uint32_t Least, uint32_t Most> bool parseCount(std::string_view Text, Settings &Into) {
  const std::optional<uint64_t> Value = parseNumber(Text);
  if (!Value || *Value < Least || *Value > Most)
    return false;
  Into.*Field = *Value;
  return true;
}

/// A count of bytes, with an optional K, M or G for powers of 1024.
template <auto Field, uint64_t Least = 0> bool parseSize(std::string_view Text, Settings &Into) {
  const size_t Suffix = Text.empty() ? std::string_view::npos : std::string_view("KMGkmg").find(Text.back());
  const unsigned Shift = Suffix == std::string_view::npos ? 0 : 10 * (Suffix % 3 + 1);
  const std::optional<uint64_t> Value = parseNumber(Text.substr(0, Text.size() - (Shift != 0 ? 1 : 0)));
  if (!Value || *Value > (UINT64_MAX >> 1U) >> Shift || *Value << Shift < Least)
    return false;
  Into.*Field = *Value << Shift;
  return true;
}

} // namespace weft
