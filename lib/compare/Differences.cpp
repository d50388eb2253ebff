#include "Differences.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace weft::compare {
namespace {

constexpr uint64_t MapColumns = 64, MapRows = 32;

Number numberAt(const std::string &Bytes, uint64_t Offset, const abi::Field &Part) {
  const auto Load = [&](auto Word) -> uint64_t {
    std::memcpy(&Word, Bytes.data() + Offset, sizeof Word);
    return Word;
  };
  return {Part.Kind, Part.Bytes,
          Part.Bytes == 4   ? Load(uint32_t())
          : Part.Bytes == 8 ? Load(uint64_t())
          : Part.Bytes == 2 ? Load(uint16_t())
                            : Load(uint8_t())};
}

Place placeOf(const Output &Of, const Disagreement &At) {
  const auto Indexed = [](int64_t Index) { return '[' + std::to_string(Index) + ']'; };
  return {Of.Name + Indexed(At.Element) + At.Part->Name + (At.Part->Count > 1 ? Indexed(At.Lane) : ""), At.Element,
          At.Vendor.text(), At.Reference.text()};
}

Map::Cell &cellOf(Map &Where, uint64_t Element) {
  const uint64_t Rows = Where.Cells.size() / Where.Columns;
  return Where.Cells[Element / Where.Width * Rows / Where.Height * Where.Columns +
                     Element % Where.Width * Where.Columns / Where.Width];
}

} // namespace

template <class Visitor> void Differences::forEachValue(const Output &Of, bool SkipEqual, Visitor Visit) const {
  const auto Stride = static_cast<int64_t>(Of.Layout.Size);
  const int64_t Step = std::max<int64_t>(1, (capture::PieceBytes / 4) / Stride);
  const int64_t Stop = Of.firstElement() + static_cast<int64_t>(Of.elements());
  const auto StartOf = [&](int64_t Element) { return static_cast<int64_t>(Of.Origin) + Element * Stride; };
  std::string Theirs, Ours, Replayed;
  for (int64_t First = Of.firstElement(); First < Stop; First += Step) {
    const int64_t Begin = std::max<int64_t>(StartOf(First), Of.Begin);
    const int64_t Size = std::min<int64_t>(StartOf(First + Step), Of.End) - Begin;
    Vendor.read(Of.Region, Begin, Size, Theirs);
    Reference.read(Of.Region, Begin, Size, Ours);
    if (SkipEqual && Theirs == Ours)
      continue;
    Replays.memory().read(Of.Region, Begin, Size, Replayed);
    for (int64_t Element = First; Element < std::min(Stop, First + Step); ++Element) {
      for (const abi::Field &Part : Of.Layout.Fields) {
        int64_t At = StartOf(Element) + static_cast<int64_t>(Part.Offset) - Begin;
        for (uint64_t Lane = 0; Lane < Part.Count && At + Part.Bytes <= Size; ++Lane, At += Part.Bytes)
          if (At >= 0 && (!SkipEqual || numberAt(Theirs, At, Part).Bits != numberAt(Ours, At, Part).Bits))
            Visit(Disagreement{0, 0, Element, &Part, Lane, numberAt(Theirs, At, Part), numberAt(Ours, At, Part),
                               numberAt(Replayed, At, Part), static_cast<uint64_t>(Begin + At)});
      }
    }
  }
}

Differences::Differences(Replayer &Replays, const Tolerance &Within)
    : Replays(Replays), Within(Within), ReferenceResults(Replays.results()) {
  const capture::Launch &Run = Replays.launch();
  const std::vector<Parameter> &Parameters = Replays.parameters();
  Vendor.layOut(Run);
  Reference.layOut(Run);
  for (uint32_t Region = 0; Region < Run.Regions.size(); ++Region) {
    const capture::Contents &Theirs = Run.Regions[Region].After;
    if (Theirs == ReferenceResults[Region])
      continue;
    for (size_t Index = 0; Index < Theirs.Pieces.size(); ++Index) {
      const uint64_t Offset = Index * capture::PieceBytes;
      std::string Bytes = Replays.memory().readPiece(Region, Index);
      Reference.write(Region, Offset, Bytes);
      if (Theirs.Pieces[Index] != ReferenceResults[Region].Pieces[Index])
        Bytes = Replays.store().readPiece(Theirs, Index);
      Vendor.write(Region, Offset, Bytes);
    }
    std::ranges::move(outputsOf(Run, Region, Parameters), std::back_inserter(Outputs));
  }
  for (const Output &Of : Outputs) {
    uint64_t Count = Starts.back();
    forEachValue(Of, true, [&](const Disagreement &At) { Count += isTolerated(At.Vendor, At.Reference) ? 0 : 1; });
    Starts.push_back(Count);
  }
}

bool Differences::isTolerated(Number Theirs, Number Ours) const {
  const uint64_t Distance = distance(Theirs, Ours);
  if (Distance == 0 || !Ours.isFloat() || Distance == NanDistance)
    return Distance == 0;
  if (Distance <= Within.Ulps || (Within.Absolute == 0 && Within.Relative == 0))
    return Distance <= Within.Ulps;
  const double Gap = gap(Theirs, Ours);
  return std::isfinite(Gap) && Gap <= std::max(Within.Absolute, Within.Relative * std::abs(Ours.value()));
}

void Differences::scan(const std::function<void(const Disagreement &)> &Visit) const {
  uint64_t Count = 0;
  for (size_t Index = 0; Index < Outputs.size(); ++Index) {
    forEachValue(Outputs[Index], true, [&](Disagreement At) {
      if (isTolerated(At.Vendor, At.Reference))
        return;
      At.Index = Count++;
      At.InOutput = Index;
      Visit(At);
    });
  }
}

bool Differences::replayDiffers() const {
  return std::ranges::any_of(
      Outputs, [&](const Output &Of) { return Replays.results()[Of.Region] != ReferenceResults[Of.Region]; });
}

void Differences::scanAll(size_t InOutput, const std::function<void(const Disagreement &)> &Visit) const {
  uint64_t Count = Starts[InOutput];
  forEachValue(Outputs[InOutput], false, [&](Disagreement At) {
    At.Index = isTolerated(At.Vendor, At.Reference) ? NoDifference : Count++;
    At.InOutput = InOutput;
    Visit(At);
  });
}

Map Differences::emptyMap(const Output &Of) const {
  const capture::Launch &Run = Replays.launch();
  const capture::Region &Memory = Run.Regions[Of.Region];
  const uint64_t Elements = Of.elements();
  uint64_t Width = std::min(Elements, std::max<uint64_t>(MapColumns, std::ceil(std::sqrt(2.0 * Elements))));
  if (Memory.Kind == capture::RegionKind::Image && Memory.Image.Pixels[1] > 1)
    Width = Memory.Image.Pixels[0];
  else if (Run.Dimensions > 1 && Run.Global[0] != 0 && Run.Global[1] > 1 && Elements / Run.Global[0] >= Run.Global[1])
    Width = Run.Global[0] * (Run.Dimensions == 2 ? Elements / Run.Global[0] / Run.Global[1] : 1);
  const uint64_t Height = (Elements + Width - 1) / Width, Columns = std::min(Width, MapColumns);
  return {Width, Height, static_cast<uint32_t>(Columns), std::vector<Map::Cell>(Columns * std::min(Height, MapRows))};
}

std::vector<Difference> Differences::describe(const std::vector<Standing> &Standings) const {
  std::vector<Difference> Found;
  const Output *Last = nullptr;
  int64_t FirstElement = 0;
  scan([&](const Disagreement &At) {
    const Output &Of = Outputs[At.InOutput];
    if (std::exchange(Last, &Of) != &Of) {
      Found.push_back({Of.Name, Of.Type, Of.Argument, Of.values()});
      Found.back().First = placeOf(Of, At);
      Found.back().Where = emptyMap(Of);
      FirstElement = Of.firstElement();
    }
    Difference &Sum = Found.back();
    const uint64_t Distance = distance(At.Vendor, At.Reference);
    ++Sum.Differing;
    Sum.HasFloats |= At.Vendor.isFloat();
    Sum.LargestDistance = std::max(Sum.LargestDistance, Distance);
    Sum.LargestGap = std::max(Sum.LargestGap, gap(At.Vendor, At.Reference));
    Sum.Histogram.resize(std::max(Sum.Histogram.size(), bucketOf(Distance) + 1));
    ++Sum.Histogram[bucketOf(Distance)];
    Map::Cell &Cell = cellOf(Sum.Where, At.Element - FirstElement);
    ++Cell.Differing;
    const Standing Now = At.Index < Standings.size() ? Standings[At.Index] : Standing::Open;
    Sum.BeyondJudging += Now == Standing::BeyondJudging ? 1 : 0;
    Sum.Undefined += Now == Standing::Undefined ? 1 : 0;
    if (Now != Standing::Open)
      return;
    Cell.HasUnexplained = true;
    if (Sum.Unexplained++ == 0)
      Sum.FirstUnexplained = placeOf(Of, At);
  });
  return Found;
}

} // namespace weft::compare
