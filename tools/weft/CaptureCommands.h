// `weft capture`, `weft compare` and `weft extract`. Each of their own errors ends with status 2.
#pragma once

#include "Failure.h"
#include "weft/compare/Comparison.h"

namespace weft::cli {

struct CaptureCommand {
  std::string Folder;
  bool Overwrite = false;
  capture::Filter Chosen;
};

/// Ends this process as the command ends.
[[noreturn]] void captureCommand(const CaptureCommand &Capture, const std::vector<std::string> &Command);

struct CompareCommand {
  std::vector<std::string> Folders;
  compare::Options Chosen;
  bool Strict = false;
  bool Json = false;
  std::string Page;
};

ExitCode compareCaptures(CompareCommand Command);

struct ExtractCommand {
  std::string Folder;
  uint64_t Number = 0;
  std::string Output;
  bool OneGroup = false;
  compare::Options Chosen;
};

void extractLaunch(ExtractCommand Command);

} // namespace weft::cli
