#include "Shadows.h"

#include "DenseRun.h"
#include "weft/process/ForkSafe.h"

#include <bit>
#include <span>
#include <sys/mman.h>
#include <utility>

namespace weft::check {
namespace {

/// The bits above a stamp's own number the launches, until the cells have to be cleared.
constexpr int StampBits = 60;

/// The mapping of an earlier launch, whose pages are present already.
struct Spare {
  void forgetParent() {}
  Shadows::Mapping Kept;
};

void unmap(const Shadows::Mapping &Old) {
  if (Old.Cells)
    munmap(Old.Cells, Old.Count * sizeof(uint64_t));
}

/// Its Base is zero if the fields do not fit.
StampFormat chooseFormat(const abi::CheckTable &Table, abi::FenceSpace Space, uint64_t GroupItems, uint64_t Groups) {
  constexpr int ReleaseBits = 6, CrowdBits = 2, MostTimeBits = 24;
  const int SiteBits = std::bit_width(Table.Sites.size()), GroupBits = std::bit_width(Groups - 1);
  StampFormat Format{.Site = static_cast<unsigned>(std::max<int>(HashBits, SiteBits))};
  Format.Releases = Format.Site + SiteBits;
  Format.Item = Format.Releases + (Table.HandsOver ? ReleaseBits : 0);
  Format.SubGroupTime = Format.Item + std::bit_width(GroupItems - 1);
  const int Left = StampBits - static_cast<int>(Format.SubGroupTime) - CrowdBits - GroupBits - 1;
  if (Left < 0)
    return {};
  const bool HasEpochs = Table.HasBarriers[Space], HasSubGroupTimes = Table.HasSubGroupBarriers[Space];
  const int TimeBits = std::min(HasEpochs && HasSubGroupTimes ? Left / 2 : Left, MostTimeBits);
  Format.Crowd = Format.SubGroupTime + (HasSubGroupTimes ? TimeBits : 0);
  Format.Epoch = Format.Crowd + CrowdBits;
  Format.Group = Format.Epoch + (HasEpochs ? TimeBits : 0);
  Format.SeveralGroups = Format.Group + GroupBits;
  Format.Base = uint64_t{2} << Format.SeveralGroups;
  return Format;
}

/// The ways of touching that conflict with one of the same set.
uint32_t conflicting(uint32_t Touches) {
  uint32_t Found = 0;
  for (unsigned First = 0; First < abi::TouchCount; ++First)
    for (unsigned Second = 0; Second < abi::TouchCount; ++Second)
      if (conflict(abi::Touch(First), abi::Touch(Second)))
        Found |= (Touches >> First & Touches >> Second & 1U) << First;
  return Found;
}

ObjectShadow reserveCells(uint64_t Bytes, uint32_t Touches, uint64_t Granule, uint64_t &Cells) {
  ObjectShadow Shadow{.GranuleBits = static_cast<unsigned>(std::countr_zero(Granule))};
  // An odd number of cache lines more keeps the arrays from all falling into the same sets.
  constexpr uint64_t Stagger = 8 * 9;
  for (unsigned How = 0; How < abi::TouchCount; ++How)
    if ((Touches >> How & 1U) != 0)
      Shadow.Cells[How] = std::exchange(Cells, Cells + (Bytes >> Shadow.GranuleBits) + Stagger);
  return Shadow;
}

template <class T> void allocateZeroed(Shadows::Zeroed<T> &Array, uint64_t Count) {
  Array.reset(static_cast<T *>(std::calloc(Count, sizeof(T))));
  if (!Array)
    throw std::bad_alloc();
}

} // namespace

Shadows::Shadows(const abi::CheckTable &Table, Objects &Memory, const Geometry &Shape)
    : ByObject(Memory.Bounds.size()) {
  if ((Table.Checks & abi::RaceChecks) == 0)
    return;
  const uint64_t GroupItems = device::volume(Shape.Range.Local), Groups = device::volume(Shape.Groups);
  if (Table.HandsOver) {
    allocateZeroed(ReleasesOfItems, Groups * GroupItems);
    allocateZeroed(ReleasedEpochs, 2 * Groups);
  }
  Formats = {chooseFormat(Table, abi::LocalFence, GroupItems, 1),
             chooseFormat(Table, abi::GlobalFence, GroupItems, Groups)};
  for (uint32_t Object = 0; Object < Table.Objects.size(); ++Object)
    if (const abi::ObjectDescription &Described = Table.Objects[Object]; Described.isLocal()) {
      abi::ObjectBounds &Bounds = Memory.Bounds[Object];
      Bounds.Touches = Formats[abi::LocalFence].Base != 0 ? conflicting(Described.Touches) : 0;
      ByObject[Object] = reserveCells(Bounds.Size, Bounds.Touches, Described.Granule, LocalCells);
      ByObject[Object].Space = abi::LocalFence;
    }

  const uint64_t GlobalCells = placeGlobalObjects(Table, Memory);
  Complete = GlobalCells == 0 || (Formats[abi::GlobalFence].Base != 0 && mapCells(GlobalCells));
  for (uint32_t Object = 0; Object < ByObject.size() && !Complete; ++Object)
    if (ByObject[Object].Space == abi::GlobalFence) {
      ByObject[Object] = {};
      Memory.Bounds[Object].Touches = 0;
    }
}

uint64_t Shadows::placeGlobalObjects(const abi::CheckTable &Table, Objects &Memory) {
  struct Use {
    uint32_t Object;
    uint64_t Start, End;
    uint32_t Touches;
    uint64_t Granule;
  };
  std::vector<Use> Uses;
  for (uint32_t Object = 0; Object < ByObject.size(); ++Object) {
    const abi::ObjectDescription &Own = Memory.description(Object);
    const abi::ObjectDescription &Other = Memory.isReachableByAddress(Object) ? Table.Objects[abi::UnknownObject] : Own;
    const abi::ObjectBounds &Bounds = Memory.Bounds[Object];
    if (Own.isGlobal() && (Own.Touches | Other.Touches) != 0 && Bounds.Size != 0 &&
        Bounds.Address != abi::LowestAddress)
      Uses.push_back({Object, Bounds.Address, Bounds.Address + Bounds.Size, Own.Touches | Other.Touches,
                      Own.Granule | Other.Granule | Bounds.ArgumentOffset});
  }
  std::ranges::sort(Uses, {}, &Use::Start);

  uint64_t Cells = 0;
  for (auto First = Uses.begin(); First != Uses.end();) {
    Use Whole = *First;
    auto End = First;
    for (; End != Uses.end() && End->Start < Whole.End; ++End) {
      Whole.End = std::max(Whole.End, End->End);
      Whole.Touches |= End->Touches;
      Whole.Granule |= End->Granule | (End->Start - Whole.Start);
    }
    const uint32_t Touches = conflicting(Whole.Touches);
    const ObjectShadow Shared = reserveCells(Whole.End - Whole.Start, Touches, Whole.Granule, Cells);
    for (const Use &Each : std::span(std::exchange(First, End), End)) {
      (ByObject[Each.Object] = Shared).Bias = Each.Start - Whole.Start;
      Memory.Bounds[Each.Object].Touches = Touches;
    }
  }
  return Cells;
}

bool Shadows::mapCells(uint64_t Count) {
  Mapped = std::exchange(ForkSafe<Spare>()->Kept, {});
  uint64_t &Base = Formats[abi::GlobalFence].Base;
  const uint64_t Span = Base;
  if (Mapped.Count < Count || Mapped.Unused > INT64_MAX) {
    unmap(std::exchange(Mapped, {}));
    void *Start = mmap(nullptr, Count * sizeof(uint64_t), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (Start == MAP_FAILED)
      return false;
    madvise(Start, Count * sizeof(uint64_t), MADV_HUGEPAGE);
    Mapped = {static_cast<uint64_t *>(Start), Count};
  }
  Base = (Mapped.Unused + Span - 1) / Span * Span;
  Mapped.Unused = Base + Span;
  return true;
}

Shadows::~Shadows() {
  if (const ForkSafe<Spare> Other; Other->Kept.Count < Mapped.Count)
    std::swap(Other->Kept, Mapped);
  unmap(Mapped);
}

} // namespace weft::check
