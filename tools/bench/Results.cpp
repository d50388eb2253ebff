#include "Results.h"

#include <fmt/core.h>

namespace weft::bench {

std::optional<double> Comparison::bestSeconds(size_t First) const {
  std::optional<double> Best;
  for (size_t I = First; I < Outcomes.size(); ++I)
    if (const auto Seconds = Outcomes[I].seconds())
      Best = std::min(*Seconds, Best.value_or(*Seconds));
  return Best;
}

std::optional<double> Comparison::lead() const {
  const auto Own = Outcomes.front().seconds(), Rival = bestSeconds(1);
  return Own && Rival ? std::optional(*Rival / *Own) : std::nullopt;
}

std::optional<double> Comparison::timesNative() const {
  const auto Own = Outcomes.front().seconds();
  return Own && !NativeRounds.empty() ? std::optional(*Own / median(NativeRounds)) : std::nullopt;
}

std::optional<double>
Results::geometricMean(bool OfLatency, const std::function<std::optional<double>(const Comparison &)> &RatioOf) const {
  double Logarithms = 0;
  int Count = 0;
  for (const Comparison &Row : Comparisons)
    if (const auto Ratio = RatioOf(Row); Ratio && Row.Group->IsLatency == OfLatency) {
      Logarithms += std::log(*Ratio);
      ++Count;
    }
  return Count ? std::optional(std::exp(Logarithms / Count)) : std::nullopt;
}

std::string formatSeconds(double Seconds) {
  if (Seconds < 0.9995e-3)
    return fmt::format("{:.3g} us", Seconds * 1e6);
  return Seconds < 0.9995 ? fmt::format("{:.3g} ms", Seconds * 1e3) : fmt::format("{:.2f} s", Seconds);
}

} // namespace weft::bench
