#pragma once

#include "weft/abi/Launch.h"

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace weft {

struct PrintedCall {
  std::string Text;
  bool IsAsAsked = true;
};

/// The text of one call of OpenCL C's printf, whatever the host's locale. The size of an element is the argument's own,
/// so that the common `printf("%d", get_global_id(0))` works.
///
/// A faulty call still shows all that it can. An argument of another kind or vector size than its conversion is written
/// as what it is. A conversion that is malformed, lacks its argument or is too long is copied. The text stops at Limit.
PrintedCall formatPrintCall(std::string_view Format, std::span<const abi::PrintArgument> Arguments, const void *Values,
                            size_t Limit);

} // namespace weft
