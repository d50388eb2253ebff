#pragma once

#include <string>

namespace weft::build {

/// The linker's hash of weftc as it is on disk now; empty if that cannot be read.
std::string readCompilerId();

} // namespace weft::build
