// The .icd file through which loaders find Weft beside other vendors' drivers.
#pragma once

#include <optional>
#include <string>

namespace weft::cli {

inline constexpr char SystemVendorsFolder[] = "/etc/OpenCL/vendors";

/// The absolute path of this installation's libweft.so. Fails if that is missing.
std::string existingDriverPath();

/// The library that the folder's weft.icd names, if there is such a file.
std::optional<std::string> registeredDriver(const std::string &Folder);

void registerDriver(const std::string &Folder);
void unregisterDriver(const std::string &Folder);

} // namespace weft::cli
