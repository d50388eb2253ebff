// Running the user's command.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace weft::cli {

/// Replaces this process.
[[noreturn]] void become(const std::vector<std::string> &Command);

/// Calls Become, which must not return, in a child, and passes signals on to it. Returns its status, as waitpid does.
int runInChild(const std::function<void()> &Become);

/// Ends this process as a signal has ended the child.
[[noreturn]] void dieOf(int Signal);

} // namespace weft::cli
