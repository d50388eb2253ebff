#pragma once

#include <bitset>
#include <cstdint>

namespace weft::check::host {

/// A set of commands, by their numbers. It holds all that lie a window before its newest, so that it has a fixed size.
class Past {
public:
  static constexpr uint64_t Window = 1024;

  void add(uint64_t Number) {
    reach(Number);
    if (Newest - Number < Window)
      Bits.set(Newest - Number);
  }

  void add(const Past &Other) {
    reach(Other.Newest);
    Bits |= Other.Bits << (Newest - Other.Newest);
  }

  /// Zero stands for no command.
  bool holds(uint64_t Number) const {
    return Number == 0 || (Number <= Newest && (Newest - Number >= Window || Bits[Newest - Number]));
  }

private:
  void reach(uint64_t Number) {
    if (Number <= Newest)
      return;
    Bits <<= Number - Newest;
    Newest = Number;
  }

  uint64_t Newest = 0;
  std::bitset<Window> Bits;
};

} // namespace weft::check::host
