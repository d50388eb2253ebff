#pragma once

#include "weft/abi/CheckTable.h"

#include <map>
#include <memory>

namespace weft::check {

/// By site and way: how many work-items have passed.
using Counts = std::map<std::pair<uint32_t, uint32_t>, uint64_t>;

/// They are logged when the process ends; but at once where code has run for the first time, as it may not end well.
void addCoverage(const std::shared_ptr<const abi::CheckTable> &Table, const Counts &OfLaunch);

} // namespace weft::check
