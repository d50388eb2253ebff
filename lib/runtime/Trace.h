// WEFT_TRACE: builds and commands, in the JSON format that Perfetto and Chrome read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace weft {

/// In place of a queue, for what is compiled in the background.
inline constexpr uint64_t BuildStream = UINT64_MAX;

struct TraceSpan {
  std::string_view Category;
  std::string_view Name;
  std::string Detail;
  uint64_t Started = 0;
  uint64_t Ended = 0;
  uint64_t Stream = 0;       ///< The queue that it belongs to; zero for the calling thread's own work.
  uint64_t WholeStarted = 0; ///< For a part of another command, whose span will follow.
};

bool tracing();
/// Does nothing unless tracing().
void trace(const TraceSpan &Span) noexcept;
void flushTrace() noexcept;

/// What a trace calls a cl_command_type.
std::string_view commandName(uint32_t Type);

} // namespace weft
