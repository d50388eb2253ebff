// What WEFT_REFERENCE, WEFT_VARY and WEFT_SHUFFLE mean for kernels.
#pragma once

#include "weft/abi/Semantics.h"

#include <optional>
#include <string_view>

namespace weft {

/// The reference with the changes that the text lists, such as "contract=1,flush=1". Gives nothing for bad text.
std::optional<abi::Semantics> parseVariation(std::string_view Text);

/// As the settings ask.
const abi::Semantics &processSemantics();

} // namespace weft
