// This process's part in a capture.
#pragma once

#include "weft/capture/ContentStore.h"

#include <exception>

namespace weft::recorder {

/// False where no capture was asked for, and after a failure.
bool isRecording();

/// Says why on standard error and in the capture, once. The application goes on.
void stopRecording(const char *Reason) noexcept;

/// No exception may reach the application or its driver.
template <class Action> void guarded(Action Run) noexcept {
  try {
    Run();
  } catch (const std::exception &Error) {
    stopRecording(Error.what());
  }
}

const capture::ContentStore &contentStore();

/// The path of a file that the capture's processes share while they run.
std::string sessionFile(const std::string &Name);

/// Whether the filter lets a launch in. Counts it, together with those of the other processes.
bool admit(const std::string &Kernel, const capture::Contents &Code);

void write(capture::Launch Run);

/// Lists work that cannot be recorded. This passes the filter by, and counts for none of its limits.
void writeUnrecorded(const std::string &Name, const std::string &Reason);

} // namespace weft::recorder
