#include "Bounds.h"

#include "weft/abi/Image.h"

#include <CL/cl.h>

#include <algorithm>
#include <climits>
#include <cstring>

namespace weft::compare::bounds {
namespace {

/// In any order nearly every branch may be uncertain, and there are several passes.
constexpr uint32_t MostForks = 1024, MostForksInAnyOrder = 8;

/// The first pass finds the contested places, and the second what they hold.
constexpr unsigned PatientPasses = 2;

template <class T> std::string bytesOf(const T &Given) {
  return {reinterpret_cast<const char *>(&Given), sizeof Given};
}

abi::ImageDescriptor describe(const capture::ImageShape &Image, uint64_t Address) {
  const auto [Width, Rows, Planes] = Image.Pixels;
  const bool IsRowArray = Image.Type == CL_MEM_OBJECT_IMAGE1D_ARRAY,
             IsPlaneArray = Image.Type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const uint64_t RowBytes = Width * Image.PixelBytes;
  return {Address,
          RowBytes,
          IsRowArray ? RowBytes : RowBytes * Rows,
          static_cast<int>(Width),
          static_cast<int>(IsRowArray ? 1 : Rows),
          static_cast<int>(IsPlaneArray ? 1 : Planes),
          static_cast<int>(IsRowArray     ? Rows
                           : IsPlaneArray ? Planes
                                          : 1),
          Image.ChannelOrder << 16U | Image.ChannelType | (Width == 1 ? abi::ImageHasOneColumn : 0) |
              (RowBytes * Rows * Planes > INT_MAX ? abi::ImageExceeds2GiB : 0)};
}

/// As OpenCL C's CLK_ flags.
uint64_t flagsOf(const capture::Sampler &Given) {
  return Given.Normalized | (Given.Addressing - CL_ADDRESS_NONE) << 1U |
         (Given.Filter == CL_FILTER_LINEAR ? 0x20 : 0x10);
}

uint64_t addConstant(Memory &Into, const std::string &Bytes) {
  const size_t Index = Into.add(Space::Constant, Bytes.size());
  std::ranges::copy(Bytes, Into.object(Index).bytes());
  return addressOfObject(Index);
}

} // namespace

Bounds::Bounds(Problem Given, const capture::ContentStore &Store)
    : Task(std::move(Given)), Store(Store),
      Range{Task.Run.Dimensions, Task.Run.Offset, Task.Run.Global, Task.Run.Local, Task.Run.SubGroupSize},
      Until(std::chrono::steady_clock::now() + std::chrono::seconds(Task.Seconds)) {
  for (size_t Dimension = Range.Dimensions; Dimension < 3; ++Dimension)
    Range.Global[Dimension] = Range.Local[Dimension] = 1;
  for (unsigned Pass = 0, Growing = 1; Growing != 0; ++Pass) {
    Places.reset();
    Places = run({}, {});
    Growing = Places->foundNewContests() ? 1 : 0;
    for (auto &[Key, Place] : Contested)
      Growing += Place.settle(Pass >= PatientPasses) ? 0 : 1;
  }
}

void Bounds::addObjects(Memory &Into) const {
  for (const Variable &Each : Task.Code.Variables)
    std::ranges::copy(Each.Contents, Into.object(Into.add(Each.Lives, Each.Size)).bytes());
  for (const capture::Region &Each : Task.Run.Regions) {
    char *Bytes = Into.object(Into.add(Space::Global, Each.Before.Size, Each.Address)).bytes();
    for (size_t Index = 0; Index < Each.Before.Pieces.size(); ++Index)
      std::ranges::copy(Store.readPiece(Each.Before, Index), Bytes + Index * capture::PieceBytes);
  }
}

std::string Bounds::bytesOfArgument(size_t Index, Memory &Into) const {
  const capture::Argument &Given = Task.Run.Arguments[Index];
  switch (Given.Kind) {
  case capture::ArgumentKind::Sampler: return bytesOf(flagsOf(Given.Sampling));
  case capture::ArgumentKind::Empty:
    return Task.Code.Signature.Arguments[Index].Kind == abi::ArgumentKind::LocalPointer
               ? bytesOf(addressOfObject(Into.add(Space::Local, Given.Size)))
               : "";
  case capture::ArgumentKind::Value:
    return Task.Code.Arguments[Index].PointsToBytes ? bytesOf(addConstant(Into, Given.Bytes)) : Given.Bytes;
  default: break;
  }
  const capture::Region &Region = Task.Run.Regions[Given.Region];
  const uint64_t Address = Region.Address != 0 ? Region.Address : addressOfObject(objectOf(Given.Region));
  return bytesOf(Region.Kind == capture::RegionKind::Image ? addConstant(Into, bytesOf(describe(Region.Image, Address)))
                                                           : Address + Given.Offset);
}

std::unique_ptr<Memory> Bounds::run(const std::vector<Spot> &Watched, const std::vector<uint64_t> &OnlyGroups) {
  const auto GroupSize = static_cast<uint32_t>(Range.Local[0] * Range.Local[1] * Range.Local[2]);
  auto Made = std::make_unique<Memory>(Compute, Memory::Setup{Task.InAnyOrder ? &Contested : nullptr, Task.HasRaces,
                                                              !Watched.empty(), GroupSize,
                                                              Group::waits(Task.Code) ? GroupSize : 1});
  addObjects(*Made);
  for (const Spot &Each : Watched)
    Made->watch(objectOf(Each.Region), Each.Offset);
  std::vector<Value> Registers(Task.Code.Registers);
  for (const Preset &Each : Task.Code.Constants)
    Registers[Each.Register] = exactly(Each.Value);
  for (size_t Index = 0; Index < Task.Code.Arguments.size(); ++Index) {
    const abi::scalar::Parameter &Declared = Task.Code.Arguments[Index];
    const std::string Bytes = bytesOfArgument(Index, *Made);
    for (const Preset &Each : Declared.Parts) {
      uint64_t Bits = 0;
      if (Each.Value + Each.Bytes <= Bytes.size())
        std::memcpy(&Bits, &Bytes[Each.Value], Each.Bytes);
      Registers[Each.Register] = exactly(Bits);
    }
  }
  Group Runner({Task.Code, Compute, *Made, Range, std::move(Registers),
                Task.InAnyOrder ? MostForksInAnyOrder : MostForks, !Watched.empty(), Until});
  for (uint64_t Index = 0; Index < (OnlyGroups.empty() ? Range.groups() : OnlyGroups.size()); ++Index)
    Runner.run(OnlyGroups.empty() ? Index : OnlyGroups[Index]);
  return Made;
}

std::vector<std::optional<Witness>> Bounds::trace(const std::vector<Spot> &Spots) {
  Until = std::chrono::steady_clock::now() + std::chrono::seconds(Task.Seconds);
  std::vector<uint64_t> Groups;
  for (const Spot &Each : Spots)
    if (const std::optional<uint64_t> Last = Places->groupAt(objectOf(Each.Region), Each.Offset);
        Last && std::ranges::count(Groups, *Last) == 0)
      Groups.push_back(*Last);
  std::vector<std::optional<Witness>> Found(Spots.size());
  if (Groups.empty())
    return Found;
  // Through atomics, a group's stores depend on the other groups. And another may have stored the neighbouring byte.
  const auto Try = [&](const std::vector<uint64_t> &Only) {
    const std::unique_ptr<Memory> Traced = run(Spots, Only);
    bool HasAll = true;
    for (size_t Index = 0; Index < Spots.size(); ++Index) {
      const auto [Region, Offset] = Spots[Index];
      Found[Index] = Traced->witnessOf(objectOf(Region), Offset);
      HasAll &= Found[Index] || !Places->groupAt(objectOf(Region), Offset);
    }
    return HasAll;
  };
  if (std::ranges::count(Task.Code.Steps, Op::Atomic, &Step::Code) != 0 || !Try(Groups))
    Try({});
  return Found;
}

} // namespace weft::compare::bounds
