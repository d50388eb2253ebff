#pragma once

#include <string>
#include <string_view>

namespace weft::check {

/// A source may be in any encoding, and a report may not. Each byte that is no part of a valid sequence is taken for
/// Latin-1. Controls past ASCII and non-characters, which HTML forbids, become U+FFFD.
std::string asUtf8(std::string_view Text);

} // namespace weft::check
