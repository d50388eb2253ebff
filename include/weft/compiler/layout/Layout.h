#pragma once

#include "weft/abi/Layout.h"

namespace weft::compiler {

/// Says what each pointer argument of a kernel points to, from its debug information or else from its type's name.
/// A union counts as its largest member.
abi::LayoutResult describeLayouts(const abi::LayoutRequest &Request);

} // namespace weft::compiler
