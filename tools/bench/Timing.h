#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace weft::bench {

class Stopwatch {
public:
  double seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - Start).count(); }

private:
  std::chrono::steady_clock::time_point Start = std::chrono::steady_clock::now();
};

/// Of at least one value.
inline double median(std::vector<double> Values) {
  std::ranges::sort(Values);
  return (Values[(Values.size() - 1) / 2] + Values[Values.size() / 2]) / 2;
}

} // namespace weft::bench
