#pragma once

#include "weft/abi/Sources.h"

namespace weft::compiler {

/// Reads the host's debugging information, which is too much work to do in the host's own process.
abi::SymbolResult symbolize(const abi::SymbolRequest &Request);

} // namespace weft::compiler
