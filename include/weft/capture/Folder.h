// The files of a capture. All of weft::capture reports faults by throwing std::runtime_error.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace weft::capture {

/// Names the folder to the recorder. It does not start with WEFT_, as it is no setting of the driver.
inline constexpr char FolderVariable[] = "OCL_WEFT_CAPTURE";

inline std::string logPath(const std::string &Folder) { return Folder + "/launches"; }
inline std::string contentsPath(const std::string &Folder) { return Folder + "/contents"; }

/// What the recording processes tell each other. It is removed afterwards.
inline std::string sessionPath(const std::string &Folder) { return Folder + "/session"; }

/// "cannot ACTION PATH: ", and the text of errno.
std::runtime_error systemError(std::string_view Action, const std::string &Path);

std::runtime_error damageError(const std::string &Folder, const std::string &Fault);

/// Nothing unless it is a readable regular file of at most Limit bytes.
std::optional<std::string> readSmallFile(const std::string &Path, size_t Limit);

/// Others see the file whole or not at all.
void publishFile(const std::string &Path, std::string_view Bytes);

} // namespace weft::capture
