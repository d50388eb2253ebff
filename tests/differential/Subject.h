#pragma once

#include "Case.h"
#include "Wire.h"

#include <sys/types.h>

namespace weft::differential {

/// Weft under one configuration. Settings are read once per process, so it runs in a child, which serves one case
/// after another and is replaced after a crash or a hang.
class Subject {
public:
  /// Settings is a list of NAME=VALUE between spaces, which the child adds to its environment. Player is a
  /// command that starts weft-differential-player; without one, the child is a fork.
  Subject(std::string Settings, int TimeoutSeconds, std::string Player = "")
      : Settings(std::move(Settings)), TimeoutSeconds(TimeoutSeconds), Player(std::move(Player)) {}
  Subject(const Subject &) = delete;
  ~Subject() { stop(); }

  const std::string &settings() const { return Settings; }
  Verdict run(const Case &C, const std::vector<Expectation> &Expected);

  /// Ends the child, and gives the entries of its trace that describe launches.
  std::vector<std::string> finish();

private:
  void start();
  int stop();
  Verdict awaitVerdict();

  std::string Settings;
  int TimeoutSeconds;
  std::string Player;
  pid_t Child = 0;
  int Socket = -1;
  std::filesystem::path Trace;
};

} // namespace weft::differential
