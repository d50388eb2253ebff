#pragma once

#include "weft/abi/ScalarKernel.h"

namespace weft::compiler {

abi::scalar::Kernel makeScalar(const abi::scalar::Request &Request);

} // namespace weft::compiler
