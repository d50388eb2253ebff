#pragma once

#include "weft/abi/Variant.h"

namespace weft::build {

/// What every variant of this process is compiled with: the CPU's own facts, narrowed by the settings.
const abi::CodeOptions &hostCodeOptions();

} // namespace weft::build
