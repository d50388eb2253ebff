#include "weft/check/Utf8.h"

#include <bit>
#include <cstdint>

namespace weft::check {
namespace {

struct Character {
  uint32_t Code;
  size_t Bytes;
};

Character firstOf(std::string_view Text) {
  constexpr uint32_t LeastCodes[] = {0x80, 0x800, 0x10000};
  const auto Lead = static_cast<uint8_t>(Text.front());
  const Character Alone{Lead, 1};
  const size_t Bytes = std::countl_one(Lead);
  if (Bytes < 2 || Bytes > 4 || Bytes > Text.size())
    return Alone;
  uint32_t Code = Lead & 0x7fU >> Bytes;
  for (const uint8_t Next : Text.substr(1, Bytes - 1)) {
    if (Next >> 6U != 2)
      return Alone;
    Code = Code << 6U | (Next & 0x3fU);
  }
  const bool IsSurrogate = Code >= 0xd800 && Code <= 0xdfff;
  return Code < LeastCodes[Bytes - 2] || Code > 0x10ffff || IsSurrogate ? Alone : Character{Code, Bytes};
}

bool isForbidden(uint32_t Code) {
  return (Code >= 0x80 && Code < 0xa0) || (Code >= 0xfdd0 && Code <= 0xfdef) || (Code & 0xfffeU) == 0xfffe;
}

} // namespace

std::string asUtf8(std::string_view Text) {
  std::string Result;
  while (!Text.empty()) {
    const auto [Code, Bytes] = firstOf(Text);
    if (isForbidden(Code))
      Result += "\ufffd";
    else if (Bytes == 1 && Code >= 0x80)
      Result += {static_cast<char>(0xc0U | Code >> 6U), static_cast<char>(0x80U | (Code & 0x3fU))};
    else
      Result += Text.substr(0, Bytes);
    Text.remove_prefix(Bytes);
  }
  return Result;
}

} // namespace weft::check
