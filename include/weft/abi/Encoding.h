// Turns records into bytes and back, for the compiler's socket, the cache and program binaries.
//
// Numbers are LEB128. Strings, vectors and records start with their count of bytes, elements or fields. A record may
// lack its last fields, which then keep their defaults: so a field added at the end leaves stored binaries readable.
#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

/// Lists the fields of a record, in order, for encoding. It does not compile if the count is wrong.
#define WEFT_FIELDS(Record, ...)                                                                                       \
  template <class T>                                                                                                   \
    requires std::same_as<std::remove_const_t<T>, Record>                                                              \
  auto fieldsOf(T &Whole) {                                                                                            \
    auto &[__VA_ARGS__] = Whole;                                                                                       \
    return std::tie(__VA_ARGS__);                                                                                      \
  }

namespace weft::abi {

template <class T>
concept Number = std::unsigned_integral<T> || std::is_enum_v<T>;

template <class T>
concept Record = requires(T &Whole) { fieldsOf(Whole); };

class Encoder {
public:
  template <Number T> void write(T Value) {
    auto Rest = static_cast<uint64_t>(Value);
    for (; Rest >= 0x80; Rest >>= 7U)
      Bytes.push_back(static_cast<char>(Rest | 0x80U));
    Bytes.push_back(static_cast<char>(Rest));
  }

  void write(std::string_view Text) {
    write(Text.size());
    Bytes.append(Text);
  }

  template <class T, size_t N> void write(const std::array<T, N> &Elements) {
    for (const T &Element : Elements)
      write(Element);
  }

  template <class T> void write(const std::vector<T> &Elements) {
    write(Elements.size());
    for (const T &Element : Elements)
      write(Element);
  }

  template <class T> void write(const std::optional<T> &Value) {
    write(Value.has_value());
    if (Value)
      write(*Value);
  }

  template <Record T> void write(const T &Whole) {
    std::apply([this](const auto &...Fields) { write(sizeof...(Fields)), (write(Fields), ...); }, fieldsOf(Whole));
  }

  std::string take() { return std::move(Bytes); }

private:
  std::string Bytes;
};

/// Each read returns false on bad input. Memory grows only with the bytes that were really there.
class Decoder {
public:
  explicit Decoder(std::string_view Bytes) : Rest(Bytes) {}

  bool atEnd() const { return Rest.empty(); }

  template <std::unsigned_integral T> bool read(T &Value) {
    uint64_t Wide = 0;
    for (unsigned Shift = 0; Shift < 64 && !Rest.empty(); Shift += 7) {
      const auto Byte = static_cast<uint8_t>(Rest.front());
      Rest.remove_prefix(1);
      Wide |= static_cast<uint64_t>(Byte & 0x7fU) << Shift;
      if (Byte < 0x80) {
        Value = static_cast<T>(Wide);
        return Wide <= std::numeric_limits<T>::max();
      }
    }
    return false;
  }

  template <class T>
    requires std::is_enum_v<T>
  bool read(T &Value) {
    std::underlying_type_t<T> Raw = 0;
    const bool Valid = read(Raw);
    Value = static_cast<T>(Raw);
    return Valid;
  }

  bool read(std::string &Text) {
    size_t Size = 0;
    if (!read(Size) || Size > Rest.size())
      return false;
    Text = Rest.substr(0, Size);
    Rest.remove_prefix(Size);
    return true;
  }

  template <class T, size_t N> bool read(std::array<T, N> &Elements) {
    for (T &Element : Elements)
      if (!read(Element))
        return false;
    return true;
  }

  template <class T> bool read(std::vector<T> &Elements) {
    size_t Count = 0;
    if (!read(Count))
      return false;
    for (; Count != 0; --Count)
      if (!read(Elements.emplace_back()))
        return false;
    return true;
  }

  template <class T> bool read(std::optional<T> &Value) {
    bool IsThere = false;
    return read(IsThere) && (!IsThere || read(Value.emplace()));
  }

  template <Record T> bool read(T &Whole) {
    size_t Stored = 0, Seen = 0;
    const auto ReadIfStored = [&](auto &Field) {
      ++Seen;
      return Seen > Stored || read(Field);
    };
    return read(Stored) &&
           std::apply([&](auto &...Fields) { return (ReadIfStored(Fields) && ...); }, fieldsOf(Whole)) &&
           Stored <= Seen;
  }

private:
  std::string_view Rest;
};

template <class... Ts> std::string encode(const Ts &...Values) {
  Encoder Out;
  (Out.write(Values), ...);
  return Out.take();
}

template <class T> std::optional<T> decode(std::string_view Bytes) {
  Decoder In(Bytes);
  T Value{};
  if (!In.read(Value) || !In.atEnd())
    return std::nullopt;
  return Value;
}

} // namespace weft::abi
