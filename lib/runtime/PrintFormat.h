#pragma once

#include "weft/abi/Launch.h"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace weft {

/// The text of one call of OpenCL C's printf, whatever the host's locale.
///
/// Gives nothing if the text is longer than Limit, if the format is malformed, or if an argument is missing or is of
/// another kind or vector size than its conversion. The size of an element is the argument's own, so that the common
/// `printf("%d", get_global_id(0))` works.
std::optional<std::string> formatPrintCall(std::string_view Format, std::span<const abi::PrintArgument> Arguments,
                                           const void *Values, size_t Limit);

} // namespace weft
