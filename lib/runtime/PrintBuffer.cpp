#include "weft/runtime/PrintBuffer.h"

#include "PrintFormat.h"
#include "weft/abi/SpirV.h"

#include <cstdio>
#include <cstring>
#include <new>

namespace weft {

int32_t PrintBuffer::print(const abi::Launch *Launch, const char *Format, const abi::PrintArgument *Arguments,
                           uint32_t Count, const void *Values) noexcept {
  auto &Buffer = *static_cast<PrintBuffer *>(Launch->PrintState);
  if (!Format)
    return -1;
  try {
    if (std::string_view Report = Format; Report.starts_with(abi::AssertionMark)) {
      Report.remove_prefix(std::strlen(abi::AssertionMark));
      Buffer.noteAssertion(formatPrintCall(Report, {Arguments, Count}, Values, Capacity).value_or(""));
      return -1;
    }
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

void PrintBuffer::noteAssertion(std::string Report) {
  const std::lock_guard Guard(Lock);
  if (Assertion.empty())
    Assertion = std::move(Report);
}

void PrintBuffer::flush() noexcept {
  // Through the host's own streams, so that the text keeps its place among what the host has printed.
  for (const auto &[Printed, Stream] : {std::pair{&Text, stdout}, {&Assertion, stderr}})
    if (!Printed->empty()) {
      std::fwrite(Printed->data(), 1, Printed->size(), Stream);
      std::fflush(Stream);
    }
  std::string().swap(Text);
}

} // namespace weft
