#pragma once

#include "Case.h"
#include "Expectation.h"

#include <sys/types.h>

namespace weft::differential {

struct Verdict {
  enum class Outcome : uint8_t { Agrees, Differs, Refused, Crashed, Hung };
  Outcome Kind = Outcome::Agrees;
  size_t Launch = 0;
  std::string Detail;
};

/// Weft under one configuration. Settings are read once per process, so it runs in a child, which serves one case
/// after another and is replaced after a crash or a hang.
class Subject {
public:
  /// Settings is a list of NAME=VALUE between spaces, which the child adds to its environment.
  Subject(std::string Settings, int TimeoutSeconds) : Settings(std::move(Settings)), TimeoutSeconds(TimeoutSeconds) {}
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
  pid_t Child = 0;
  int Socket = -1;
  std::filesystem::path Trace;
};

} // namespace weft::differential
