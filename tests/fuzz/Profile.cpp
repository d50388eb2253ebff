#include "weft/device/Profile.h"

#include "Fuzzer.h"

void weft::fuzz(std::string_view Input) {
  using namespace device;
  std::string Problem;
  if (const std::optional<Profile> Parsed = parseProfile(Input, Problem))
    expect(parseProfile(writeProfile(*Parsed), Problem).has_value());
  else
    expect(!Problem.empty());
}
