#include "Case.h"

#include <fstream>
#include <sstream>
#include <stdexcept>

namespace weft::differential {
namespace {

constexpr std::string_view OptionsPrefix = "// options: ";
constexpr std::string_view LaunchPrefix = "// launch: ";

std::string joinSizes(const std::array<uint64_t, 3> &Sizes, uint32_t Dimensions) {
  std::string Text = std::to_string(Sizes[0]);
  for (uint32_t D = 1; D < Dimensions; ++D)
    Text += "," + std::to_string(Sizes[D]);
  return Text;
}

uint32_t parseSizes(const std::string &Text, std::array<uint64_t, 3> &Sizes) {
  uint32_t Count = 0;
  for (const std::string &Size : split(Text, ','))
    Sizes.at(Count++) = std::stoull(Size);
  return Count;
}

Launch parseLaunch(const std::string &Text) {
  Launch L;
  for (const std::string &Field : split(Text, ' ')) {
    const size_t Equals = Field.find('=');
    if (Equals == std::string::npos)
      throw std::invalid_argument("expected NAME=VALUE in a launch, found " + Field);
    const std::string Name = Field.substr(0, Equals);
    const std::string Value = Field.substr(Equals + 1);
    if (Name == "global")
      L.Items.Dimensions = parseSizes(Value, L.Items.Global);
    else if (Name == "local")
      L.Items.HasLocal = parseSizes(Value, L.Items.Local) != 0;
    else if (Name == "offset")
      parseSizes(Value, L.Items.Offset);
    else if (Name == "guard")
      L.GuardsStart = Value == "start";
    else if (Name == "spare")
      L.SpareMebibytes = std::stoull(Value);
    else
      L.Integers[Name] = std::stoll(Value);
  }
  return L;
}

} // namespace

std::vector<std::string> split(const std::string &Text, char Separator) {
  std::vector<std::string> Parts;
  std::istringstream Stream(Text);
  for (std::string Part; std::getline(Stream, Part, Separator);)
    if (!Part.empty())
      Parts.push_back(Part);
  return Parts;
}

std::string toText(const Launch &L) {
  const Range &R = L.Items;
  std::string Text = "global=" + joinSizes(R.Global, R.Dimensions);
  if (R.HasLocal)
    Text += " local=" + joinSizes(R.Local, R.Dimensions);
  if (R.Offset != Range().Offset)
    Text += " offset=" + joinSizes(R.Offset, R.Dimensions);
  if (L.GuardsStart)
    Text += " guard=start";
  if (L.SpareMebibytes != 0)
    Text += " spare=" + std::to_string(L.SpareMebibytes);
  for (const auto &[Name, Value] : L.Integers)
    Text += " " + Name + "=" + std::to_string(Value);
  return Text;
}

std::string toText(const Case &C) {
  std::string Text = C.Options.empty() ? "" : std::string(OptionsPrefix) + C.Options + "\n";
  for (const Launch &L : C.Launches)
    Text += std::string(LaunchPrefix) + toText(L) + "\n";
  return Text + C.Source;
}

Case parseCase(const std::string &Text) {
  Case C;
  for (const std::string &Line : split(Text, '\n')) {
    if (Line.starts_with(OptionsPrefix))
      C.Options = Line.substr(OptionsPrefix.size());
    else if (Line.starts_with(LaunchPrefix))
      C.Launches.push_back(parseLaunch(Line.substr(LaunchPrefix.size())));
    else
      C.Source += Line + "\n";
  }
  if (C.Launches.empty())
    throw std::invalid_argument("a case needs a line that starts with " + std::string(LaunchPrefix));
  return C;
}

Case readCase(const std::filesystem::path &File) {
  std::ostringstream Text;
  if (!(Text << std::ifstream(File).rdbuf()))
    throw std::runtime_error("cannot read " + File.string());
  return parseCase(Text.str());
}

} // namespace weft::differential
