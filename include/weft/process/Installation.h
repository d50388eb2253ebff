// Where Weft's files are. All are found relative to the running one, so a tree may be moved.
#pragma once

#include <string>
#include <string_view>

namespace weft {

/// The absolute path of the folder that holds bin, lib and libexec.
const std::string &installationPrefix();

/// The path of a file in libexec/weft, such as weftc.
std::string privateFile(std::string_view Name);

} // namespace weft
