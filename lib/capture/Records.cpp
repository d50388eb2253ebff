#include "weft/capture/Records.h"

#include <algorithm>
#include <fnmatch.h>

namespace weft::capture {
namespace {

bool isConsistent(const Contents &Stored) {
  return Stored.Pieces.size() == Stored.Size / PieceBytes + (Stored.Size % PieceBytes != 0 ? 1 : 0);
}

bool isConsistent(const Region &Memory) {
  if (Memory.Kind > RegionKind::Shared || Memory.Origin.Last > Writer::Kernel || Memory.Before.Size == 0 ||
      Memory.Before.Size != Memory.After.Size || !isConsistent(Memory.Before) || !isConsistent(Memory.After))
    return false;
  uint64_t Bytes = Memory.Image.PixelBytes;
  for (const uint64_t Length : Memory.Image.Pixels)
    if (__builtin_mul_overflow(Bytes, Length, &Bytes))
      return false;
  return Memory.Kind != RegionKind::Image || (Bytes == Memory.Before.Size && Memory.Image.PixelBytes <= 16);
}

bool fits(const Argument &Given, const std::vector<Region> &Regions) {
  if (Given.Kind != ArgumentKind::Memory)
    return Given.Kind <= ArgumentKind::Sampler;
  if (Given.Region >= Regions.size())
    return false;
  const uint64_t Size = Regions[Given.Region].Before.Size;
  return Given.Offset <= Size && Given.Size <= Size - Given.Offset;
}

bool isConsistent(const Launch &Run) {
  return Run.Dimensions >= 1 && Run.Dimensions <= 3 && isConsistent(Run.Code) &&
         std::ranges::all_of(Run.Regions, [](const Region &Memory) { return isConsistent(Memory); }) &&
         std::ranges::all_of(Run.Arguments, [&](const Argument &Given) { return fits(Given, Run.Regions); });
}

} // namespace

bool matchesAny(const std::vector<std::string> &Patterns, const std::string &Name) {
  const auto Matches = [&](const std::string &Pattern) { return fnmatch(Pattern.c_str(), Name.c_str(), 0) == 0; };
  return Patterns.empty() || std::ranges::any_of(Patterns, Matches);
}

std::optional<Launch> decodeLaunch(std::string_view Bytes) {
  std::optional<Launch> Run = abi::decode<Launch>(Bytes);
  return Run && isConsistent(*Run) ? std::move(Run) : std::nullopt;
}

std::optional<Program> decodeProgram(std::string_view Bytes) {
  std::optional<Program> Code = abi::decode<Program>(Bytes);
  const auto IsKnown = [](const Unit &Part) { return Part.Kind <= Form::Binary; };
  return Code && !Code->Units.empty() && std::ranges::all_of(Code->Units, IsKnown) ? std::move(Code) : std::nullopt;
}

} // namespace weft::capture
