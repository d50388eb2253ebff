#include "QueryNames.h"

#include <cstdio>
#include <string_view>

namespace weft {
namespace {

/// One string needs no relocations when the driver is loaded.
constexpr char Names[] =
#include "QueryNames.inc"
    ;

} // namespace

std::string queryName(uint32_t Name) {
  char Digits[9];
  std::snprintf(Digits, sizeof Digits, "%04X", Name);
  std::string Number = std::string("0x") + Digits;
  const std::string Key = std::string("0X") + Digits + ' ';
  std::string_view Rest = Names;
  const size_t Found = Rest.find(Key);
  if (Found == std::string_view::npos)
    return Number;
  Rest.remove_prefix(Found + Key.size());
  return std::string(Rest.substr(0, Rest.find('\n'))) + " (" + Number + ')';
}

} // namespace weft
