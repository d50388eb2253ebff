#include "weft/settings/Settings.h"
#include "weft/settings/Table.h"

#include <algorithm>
#include <cstdio>
#include <sys/auxv.h>
#include <unistd.h>

namespace weft {

std::string describeBadValue(const SettingRow &Row, std::string_view Name, std::string_view Value) {
  return std::string(Name).append(" must be ").append(Row.Accepted).append(", not '").append(Value).append("'");
}

Settings parseSettings(const char *const *Environment, std::vector<SettingProblem> &Problems) {
  Settings Parsed;
  const std::span<const SettingRow> Rows = settingTable();
  for (; Environment && *Environment; ++Environment) {
    const std::string_view Entry = *Environment;
    const size_t Equals = Entry.find('=');
    if (!Entry.starts_with("WEFT_") || Equals == std::string_view::npos || Equals + 1 == Entry.size())
      continue;
    const std::string_view Name = Entry.substr(0, Equals), Value = Entry.substr(Equals + 1);
    const auto Row = std::find_if(Rows.begin(), Rows.end(), [&](const SettingRow &R) { return R.Variable == Name; });
    if (Row == Rows.end())
      Problems.push_back({true, std::string(Name) + " is not a setting; `weft settings` lists them"});
    else if (!Row->Parse(Value, Parsed))
      Problems.push_back({false, describeBadValue(*Row, Name, Value)});
  }
  return Parsed;
}

void announceSeed(uint32_t Seed) {
  std::fprintf(stderr, "weft: shuffling with seed %u; --shuffle=%u repeats this run\n", Seed, Seed);
}

const Settings &settings() {
  // Never destroyed, as other threads may still read it while the process exits.
  static const Settings *const Current = [] {
    std::vector<SettingProblem> Problems;
    // The environment of a set-user-ID program comes from someone less privileged.
    auto *Parsed = new Settings(parseSettings(getauxval(AT_SECURE) != 0 ? nullptr : environ, Problems));
    for (const SettingProblem &Problem : Problems)
      std::fprintf(stderr, "weft: %s\n", Problem.Text.c_str());
    if (Parsed->SeedWasDrawn)
      announceSeed(*Parsed->ShuffleSeed);
    return Parsed;
  }();
  return *Current;
}

} // namespace weft
