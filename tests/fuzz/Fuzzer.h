#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace weft {

/// Each fuzzer defines this.
void fuzz(std::string_view Input);

inline void expect(bool Holds) {
  if (!Holds)
    std::abort();
}

} // namespace weft

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  weft::fuzz({reinterpret_cast<const char *>(Data), Size});
  return 0;
}
