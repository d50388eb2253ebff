#pragma once

#include "weft/abi/Requests.h"

namespace weft::compiler {

/// Takes one kernel from portable IR to a shared object, or to the listing that was asked for.
abi::GenerateResult generate(const abi::GenerateRequest &Request);

} // namespace weft::compiler
