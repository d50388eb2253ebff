// Random choices that are the same with every compiler and standard library.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace weft::differential {

/// SplitMix64, by Steele, Lea and Flood.
class Random {
public:
  explicit Random(uint64_t Seed) : State(Seed) { State = bits(); }

  uint64_t bits() {
    uint64_t Z = State += 0x9e3779b97f4a7c15;
    Z = (Z ^ (Z >> 30U)) * 0xbf58476d1ce4e5b9;
    Z = (Z ^ (Z >> 27U)) * 0x94d049bb133111eb;
    return Z ^ (Z >> 31U);
  }

  int below(uint64_t Limit) { return static_cast<int>(bits() % Limit); }
  int between(int Low, int High) { return Low + below(High - Low + 1); }
  bool chance(int Percent) { return below(100) < Percent; }

  template <typename Choices> auto pick(const Choices &From) { return std::data(From)[below(std::size(From))]; }
  template <typename T> T pick(std::initializer_list<T> From) { return From.begin()[below(From.size())]; }

private:
  uint64_t State;
};

} // namespace weft::differential
