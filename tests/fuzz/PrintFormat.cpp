#include "runtime/PrintFormat.h"

#include "Fuzzer.h"

#include <cstring>
#include <vector>

/// The input is a count of arguments, a byte for the type of each, and the format.
void weft::fuzz(std::string_view Input) {
  using Class = abi::PrintArgument::Class;
  constexpr uint16_t VectorSizes[] = {1, 1, 1, 2, 3, 4, 8, 16};
  constexpr size_t Limit = 4096;
  const size_t Count = Input.empty() ? 0 : static_cast<uint8_t>(Input[0]) % 5;
  if (Input.size() <= Count)
    return;

  std::vector<abi::PrintArgument> Arguments;
  std::vector<char> Values;
  for (const uint8_t Type : Input.substr(1, Count)) {
    const auto Offset = static_cast<uint32_t>(Values.size());
    const auto Kind = static_cast<Class>((Type >> 5U) % 3);
    if (Kind == Class::Pointer) {
      const auto Text = reinterpret_cast<uintptr_t>("text");
      Arguments.push_back({Kind, sizeof(uintptr_t), 1, Offset});
      Values.resize(Offset + sizeof(uintptr_t));
      std::memcpy(&Values[Offset], &Text, sizeof(uintptr_t));
      continue;
    }
    const uint8_t Bytes = Kind == Class::Float ? 2 << (Type & 3U) % 3 : 1 << (Type & 3U);
    Arguments.push_back({Kind, Bytes, VectorSizes[Type >> 2U & 7U], Offset});
    for (size_t I = 0; I < Bytes * Arguments.back().Elements; ++I)
      Values.push_back(Input[I % Input.size()]);
  }
  Values.shrink_to_fit();
  expect(formatPrintCall(Input.substr(1 + Count), Arguments, Values.data(), Limit).Text.size() <= Limit);
}
