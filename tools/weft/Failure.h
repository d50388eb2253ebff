#pragma once

#include <stdexcept>
#include <string>

namespace weft::cli {

/// Scripts rely on these, so they never change.
enum class ExitCode : int {
  Success = 0,
  Failed = 1,
  BadUsage = 2,
  FoundErrors = 66,
  NothingLaunched = 67,
  CannotExecute = 126,
  CommandNotFound = 127
};

/// Ends the command. main() prints the reason.
class Failure : public std::runtime_error {
public:
  explicit Failure(const std::string &Reason, ExitCode Code = ExitCode::Failed) : runtime_error(Reason), Code(Code) {}

  ExitCode code() const { return Code; }

private:
  ExitCode Code;
};

} // namespace weft::cli
