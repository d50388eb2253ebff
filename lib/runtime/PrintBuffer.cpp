#include "weft/runtime/PrintBuffer.h"

#include "PrintFormat.h"

#include <cstdio>
#include <new>

namespace weft {

int32_t PrintBuffer::print(const abi::Launch *Launch, const char *Format, const abi::PrintArgument *Arguments,
                           uint32_t Count, const void *Values) noexcept {
  auto &Buffer = *static_cast<PrintBuffer *>(Launch->PrintState);
  if (!Format)
    return -1;
  try {
    // Formatting is the slow part, so it holds no lock, and append() looks at the room again.
    const auto Call = formatPrintCall(Format, {Arguments, Count}, Values, Buffer.room());
    return Call && Buffer.append(*Call) ? 0 : -1;
  } catch (const std::bad_alloc &) {
    return -1;
  }
}

size_t PrintBuffer::room() {
  const std::lock_guard Guard(Lock);
  return Capacity - Text.size();
}

bool PrintBuffer::append(const std::string &Call) {
  const std::lock_guard Guard(Lock);
  if (Call.size() > Capacity - Text.size())
    return false;
  Text += Call;
  return true;
}

void PrintBuffer::flush() noexcept {
  if (Text.empty())
    return;
  // Through the host's own stream, so that the text keeps its place among what the host has printed.
  std::fwrite(Text.data(), 1, Text.size(), stdout);
  std::fflush(stdout);
  std::string().swap(Text);
}

} // namespace weft
