#include "Results.h"

#include <fmt/core.h>

namespace weft::bench {
namespace {

constexpr int Margin = 16, LabelWidth = 140, LongestBar = 520, ValueWidth = 70, BarPitch = 13, LineHeight = 20;

/// Okabe and Ito's colours, which those with a colour vision deficiency can tell apart.
const char *colorOf(size_t DriverIndex) {
  static constexpr const char *Colors[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"};
  return Colors[DriverIndex % std::size(Colors)];
}

std::string text(int X, int Y, std::string_view Content, std::string_view Attributes = "") {
  std::string Escaped;
  for (const char Letter : Content)
    Escaped += Letter == '&' ? "&amp;" : Letter == '<' ? "&lt;" : Letter == '>' ? "&gt;" : std::string(1, Letter);
  return fmt::format(R"(<text x="{}" y="{}" {}>{}</text>)", X, Y, Attributes, Escaped) + '\n';
}

/// With its label after it. Y is the label's baseline.
std::string bar(int X, int Y, int Length, size_t DriverIndex, std::string_view Label) {
  return fmt::format(R"(<rect x="{}" y="{}" width="{}" height="11" fill="{}"/>)", X, Y - 10, Length,
                     colorOf(DriverIndex)) +
         text(X + Length + 5, Y, Label, R"(font-size="11")");
}

} // namespace

std::string renderSvg(const Results &All) {
  constexpr char Bold[] = R"(font-weight="bold")";
  int Y = Margin + LineHeight / 2;
  std::string Body = text(Margin, Y,
                          fmt::format("Speed relative to the fastest driver, with the time of a run ({}, {} threads)",
                                      All.Host.Processor, All.Host.Threads),
                          Bold);
  for (size_t I = 0; I < All.Drivers.size(); ++I)
    Body += bar(Margin, Y += LineHeight, BarPitch, I, All.Drivers[I].Name + ": " + All.Devices[I]);

  const Field *Current = nullptr;
  for (const Comparison &Compared : All.Comparisons) {
    if (Compared.Group != Current)
      Body += text(Margin, Y += 3 * LineHeight / 2, (Current = Compared.Group)->Name, Bold);
    Y += LineHeight / 3;
    Body += text(Margin + LabelWidth - 8, Y + BarPitch * (All.Drivers.size() + 1) / 2, Compared.Measured->Name,
                 R"(text-anchor="end")");
    for (size_t I = 0; I < All.Drivers.size(); ++I) {
      const auto Seconds = Compared.Outcomes[I].seconds();
      Body += bar(Margin + LabelWidth, Y += BarPitch,
                  Seconds ? std::ceil(LongestBar * *Compared.bestSeconds() / *Seconds) : 0, I,
                  Seconds ? formatSeconds(*Seconds) : "failed");
    }
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="white"/>
{}</svg>
)",
      2 * Margin + LabelWidth + LongestBar + ValueWidth, Y + Margin, Body);
}

} // namespace weft::bench
