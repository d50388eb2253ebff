#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::capture {

/// Splits any vendor's build options, keeping their quotes. -D, -U and -I stay in one string with their values.
std::vector<std::string> splitOptions(std::string_view Text);

/// The folders that -I names.
std::vector<std::string> includeFolders(std::string_view Text);

} // namespace weft::capture
