#pragma once

#include "Case.h"

#include <functional>

namespace weft::differential {

/// Removes launches, lines, blocks and parts of expressions for as long as StillFails holds. It knows nothing of the
/// language but its brackets, so StillFails must refuse what no longer compiles or has become undefined.
Case shrink(Case Failing, const std::function<bool(const Case &)> &StillFails);

} // namespace weft::differential
