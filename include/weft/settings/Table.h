// The one description of the settings, from which the parser, the flags of `weft run`, its help and the docs come.
#pragma once

#include "weft/settings/Settings.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

struct SettingRow {
  std::string_view Variable;
  std::string_view Flag;        ///< Of `weft run`, without dashes. Empty for what it sets for its own use.
  std::string_view Placeholder; ///< For the value in the help; empty for a switch, whose flag takes no value.
  std::string_view Accepted;    ///< Completes "must be ...".
  std::string_view Default;
  std::string_view Help;
  bool (*Parse)(std::string_view Text, Settings &Into); ///< Changes nothing if it returns false.
  bool IsPath = false;                                  ///< `weft run` makes it absolute.
  std::string_view Implied; ///< If not empty, the flag stands for this value unless `=VALUE` follows it.
};

std::span<const SettingRow> settingTable();

struct SettingProblem {
  bool IsUnknown; ///< Else the name is known and the value is bad.
  std::string Text;
};

/// Reads a null-terminated list of NAME=VALUE. An empty value counts as unset. Adds a problem for each WEFT_* variable
/// that is unknown or has a bad value.
Settings parseSettings(const char *const *Environment, std::vector<SettingProblem> &Problems);

/// Says that Name, the row's variable or flag, cannot have this value.
std::string describeBadValue(const SettingRow &Row, std::string_view Name, std::string_view Value);

} // namespace weft
