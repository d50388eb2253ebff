#pragma once

#include <string>
#include <string_view>

namespace weft::cli {

/// "-" is standard input.
std::string readFile(const std::string &Path);

/// "-" is standard output. An existing regular file is replaced in one step, and kept if writing fails.
void writeFile(const std::string &Path, std::string_view Bytes);

} // namespace weft::cli
