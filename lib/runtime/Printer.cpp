#include "weft/runtime/Printer.h"

#include "PrintFormat.h"
#include "weft/abi/Failure.h"
#include "weft/abi/SpirV.h"
#include "weft/device/Processor.h"

#include <cstdio>
#include <cstring>
#include <new>
#include <string>
#include <string_view>

namespace weft {
namespace {

/// Through the host's own stream, so that the text keeps its place among what the host has printed.
bool writeOut(const std::string &Text, std::FILE *Stream) {
  flockfile(Stream);
  const bool Written = std::fwrite(Text.data(), 1, Text.size(), Stream) == Text.size() && std::fflush(Stream) == 0;
  funlockfile(Stream);
  return Written;
}

} // namespace

int32_t Printer::print(const abi::Launch *Launch, const char *Format, const abi::PrintArgument *Arguments,
                       uint32_t Count, const void *Values) noexcept try {
  if (!Format)
    return -1;
  if (std::string_view(Format).starts_with(abi::FailureMark)) {
    static_cast<Printer *>(Launch->PrintState)->Failure = Format + std::strlen(abi::FailureMark);
    return -1;
  }
  const device::DefaultFloatMode KeepsDenormals;
  if (std::string_view Report = Format; Report.starts_with(abi::AssertionMark)) {
    Report.remove_prefix(std::strlen(abi::AssertionMark));
    if (!static_cast<Printer *>(Launch->PrintState)->AssertionFailed.exchange(true))
      writeOut(formatPrintCall(Report, {Arguments, Count}, Values, MaxCallBytes).Text, stderr);
    return -1;
  }
  const PrintedCall Call = formatPrintCall(Format, {Arguments, Count}, Values, MaxCallBytes);
  return writeOut(Call.Text, stdout) && Call.IsAsAsked ? 0 : -1;
} catch (const std::bad_alloc &) {
  return -1;
}

} // namespace weft
