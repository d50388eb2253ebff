// `weft run`, `weft env` and `weft settings`: the variables that make a program use Weft.
#pragma once

#include "CheckedRun.h"

#include <map>
#include <string>
#include <vector>

namespace weft {
struct SettingRow;
} // namespace weft

namespace weft::cli {

/// The values that flags have given to settings.
using SettingFlags = std::map<const SettingRow *, std::string>;

/// Puts the flags into this process's environment, and fails if any setting then has a bad value.
void applySettings(const SettingFlags &Flags);

/// Replaces this process, so that signals and the exit status are the command's own. With checks or counts, it
/// stays to pass them through.
[[noreturn]] void runCommand(const SettingFlags &Flags, const std::vector<std::string> &Command,
                             const Supervision &Wanted);

/// Prints commands for a POSIX shell.
void printEnvironment(const SettingFlags &Flags);

void printSettings(bool AsMarkdown);

} // namespace weft::cli
