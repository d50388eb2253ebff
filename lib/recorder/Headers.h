#pragma once

#include "weft/capture/Records.h"

namespace weft::recorder {

/// Adds the files that the source and its headers include, so that it builds on another machine. This is no
/// preprocessor: it follows the includes of every branch, and none whose name comes from a macro.
void addIncludedFiles(capture::Unit &Source);

} // namespace weft::recorder
