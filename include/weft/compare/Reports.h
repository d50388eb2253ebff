// What `weft compare` prints. Each report takes one comparison, or two to be set side by side.
#pragma once

#include "weft/compare/Comparison.h"

#include <span>

namespace weft::compare {

enum class Overall : uint8_t { Agree, Differ, Incomplete };

/// Incomplete if nothing differs, but a replay failed or nothing could be compared.
Overall overall(std::span<const Comparison> Sides, bool Strict);

std::string summaryReport(std::span<const Comparison> Sides, bool Strict);
std::string jsonReport(std::span<const Comparison> Sides, bool Strict);
std::string pageReport(std::span<const Comparison> Sides, bool Strict);

/// The verdict on one launch, in a line.
std::string headline(const Judgement &Launch);

/// "1,024 launches". The plural is made with -s or -es.
std::string counted(uint64_t Count, std::string_view Noun);

/// Text from a capture, without the characters that would steer a terminal.
std::string printable(std::string Text);

} // namespace weft::compare
