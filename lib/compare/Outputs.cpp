#include "Outputs.h"

#include <CL/cl.h>

#include <set>

namespace weft::compare {
namespace {

using abi::NumberKind;

abi::ElementLayout words(uint32_t Bytes) { return {Bytes, {{.Bytes = Bytes}}}; }

void describePixels(const capture::ImageShape &Image, Output &Into) {
  struct Channel {
    uint32_t Type;
    const char *Name;
    NumberKind Kind;
    uint32_t Bytes;
    bool IsRounded;
  };
  static constexpr Channel Channels[] = {{CL_FLOAT, "float", NumberKind::Float, 4, false},
                                         {CL_HALF_FLOAT, "half", NumberKind::Float, 2, true},
                                         {CL_UNORM_INT8, "unorm8", NumberKind::Unsigned, 1, true},
                                         {CL_UNORM_INT16, "unorm16", NumberKind::Unsigned, 2, true},
                                         {CL_SNORM_INT8, "snorm8", NumberKind::Signed, 1, true},
                                         {CL_SNORM_INT16, "snorm16", NumberKind::Signed, 2, true},
                                         {CL_UNSIGNED_INT8, "uchar", NumberKind::Unsigned, 1, false},
                                         {CL_UNSIGNED_INT16, "ushort", NumberKind::Unsigned, 2, false},
                                         {CL_UNSIGNED_INT32, "uint", NumberKind::Unsigned, 4, false},
                                         {CL_SIGNED_INT8, "char", NumberKind::Signed, 1, false},
                                         {CL_SIGNED_INT16, "short", NumberKind::Signed, 2, false},
                                         {CL_SIGNED_INT32, "int", NumberKind::Signed, 4, false}};
  Into.Layout = {Image.PixelBytes, {{.Count = Image.PixelBytes}}};
  for (const Channel &Known : Channels) {
    if (Known.Type != Image.ChannelType)
      continue;
    Into.Type += std::string(" of ") + Known.Name;
    Into.Layout.Fields = {{"", 0, Known.Kind, Known.Bytes, Image.PixelBytes / Known.Bytes}};
    Into.IsRounded = Known.IsRounded;
  }
}

Output outputFor(const capture::Launch &Run, uint32_t Index, const Parameter &Declared) {
  const capture::Argument &Given = Run.Arguments[Index];
  Output Made{Declared.Name.empty() ? "argument " + std::to_string(Index) : Declared.Name,
              Declared.Type.substr(0, Declared.Type.rfind('*')), Index, Declared.Layout, Given.Offset};
  if (const capture::Region &Memory = Run.Regions[Given.Region]; Memory.Kind == capture::RegionKind::Image) {
    describePixels(Memory.Image, Made);
  } else if (Made.Layout.Size == 0) {
    Made.Type += " as bytes";
    Made.Layout = words(1);
  }
  return Made;
}

int64_t floorDivide(int64_t Bytes, int64_t Size) { return Bytes / Size - (Bytes % Size < 0 ? 1 : 0); }

} // namespace

int64_t Output::firstElement() const { return floorDivide(Begin - Origin, Layout.Size); }

uint64_t Output::elements() const { return floorDivide(End - 1 - Origin, Layout.Size) - firstElement() + 1; }

uint64_t Output::values() const {
  uint64_t InElement = 0;
  for (const abi::Field &Part : Layout.Fields)
    InElement += Part.Count;
  return (End - Begin) / Layout.Size * InElement + (End - Begin) % Layout.Size * InElement / Layout.Size;
}

std::vector<Output> outputsOf(const capture::Launch &Run, uint32_t Region, const std::vector<Parameter> &Parameters) {
  const auto Declared = [&](uint32_t Index) { return Index < Parameters.size() ? Parameters[Index] : Parameter(); };
  std::vector<uint32_t> Users;
  std::set<uint64_t> Cuts{Run.Regions[Region].Before.Size};
  for (uint32_t Index = 0; Index < Run.Arguments.size(); ++Index) {
    if (const capture::Argument &Given = Run.Arguments[Index];
        Given.Kind == capture::ArgumentKind::Memory && Given.Region == Region) {
      Users.push_back(Index);
      Cuts.insert({Given.Offset, Given.Offset + Given.Size});
    }
  }
  Cuts.erase(0);

  std::vector<Output> Outputs;
  uint64_t Begin = 0;
  for (const uint64_t End : Cuts) {
    const auto Fitness = [&](uint32_t Index) {
      const capture::Argument &Given = Run.Arguments[Index];
      return std::tuple(Given.Offset <= Begin && End <= Given.Offset + Given.Size, !Declared(Index).IsConstant,
                        Given.Offset);
    };
    std::optional<uint32_t> Best;
    for (const uint32_t Index : Users)
      if (!Best || Fitness(Index) > Fitness(*Best))
        Best = Index;
    if (Outputs.empty() || Outputs.back().Argument != Best) {
      Outputs.push_back(Best ? outputFor(Run, *Best, Declared(*Best))
                             : Output{"allocation " + std::to_string(Region), "32-bit words", {}, words(4)});
      Outputs.back().Region = Region;
      Outputs.back().Begin = Begin;
    }
    Begin = Outputs.back().End = End;
  }

  // Bytes at the end that are too few for a number.
  Output Rest = Outputs.back();
  if (const uint64_t Spare = (Rest.End - Rest.Origin) % Rest.Layout.Fields[0].Bytes;
      Spare != 0 && Rest.Layout.Fields.size() == 1 && Spare <= Rest.End - Rest.Begin) {
    Rest.Begin = Rest.End - Spare;
    Rest.Type += " as bytes";
    Rest.Layout = words(1);
    Outputs.push_back(std::move(Rest));
  }
  return Outputs;
}

} // namespace weft::compare
