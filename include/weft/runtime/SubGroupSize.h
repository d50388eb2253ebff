#pragma once

#include "weft/abi/Program.h"
#include "weft/abi/Semantics.h"

#include <cstdint>

namespace weft {

/// What the kernel's own attribute asks for, or 0. Without one, a RequiredSubGroupSize is only the length of the rows
/// that the front end has found in a kernel for cl_intel_subgroups.
uint32_t attributedSubGroupSize(const abi::KernelDescription &Kernel);

/// The size of the sub-groups that a kernel runs with.
uint32_t chooseSubGroupSize(const abi::KernelDescription &Declared, const abi::Semantics &Meaning);

} // namespace weft
