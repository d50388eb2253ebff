#pragma once

#include "Declarations.h"

#include <string>

namespace weft {

std::string errorName(cl_int Code);

} // namespace weft
