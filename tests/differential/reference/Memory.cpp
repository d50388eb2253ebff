#include "reference/Memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace weft::differential {
namespace {

constexpr uint64_t BufferCapacity = 16U << 20U;
/// Keeps a stray access from landing in the next region.
constexpr uint64_t Gap = 1U << 20U;
constexpr uint16_t Several = UINT16_MAX;

bool happenedBefore(const Moment &Past, const Moment &Now) {
  if (Past.Group == 0)
    return true;
  return Past.Group == Now.Group && (Past.Barriers < Now.Barriers || Past.Item == Now.Item ||
                                     (Past.SubGroup == Now.SubGroup && Past.LaneBarriers < Now.LaneBarriers));
}

/// Makes Past a moment that happens before only what both it and Now happen before.
void join(Moment &Past, const Moment &Now) {
  if (happenedBefore(Past, Now)) {
    Past = Now;
    return;
  }
  Past.Item = Several;
  if (Past.SubGroup != Now.SubGroup)
    Past.SubGroup = Several;
  if (Past.Group != Now.Group)
    Past.Group = Several;
}

const char *recordByte(Memory::History &Past, char Value, Access Kind, const Moment &Now, bool MustBeDefined) {
  const bool Stored = Kind == Access::Wrote;
  if (MustBeDefined && !Stored && Past.Write.Group == 0)
    return "a read of undefined local memory";
  if ((Kind != Access::Read && !happenedBefore(Past.Read, Now)) ||
      (Kind != Access::Atomic && !happenedBefore(Past.Atomic, Now)) ||
      (!(Stored && Value == Past.Written) && !happenedBefore(Past.Write, Now)))
    return "a race";
  join(Stored ? Past.Write : Kind == Access::Read ? Past.Read : Past.Atomic, Now);
  if (Stored)
    Past.Written = Value;
  return nullptr;
}

} // namespace

Memory::Region::~Region() {
  if (IsMapped)
    munmap(Address, Size + Gap);
}

void Memory::Region::describe(ExpectedArgument &Buffer) const {
  Buffer.Uses = Uses;
  Buffer.Uses.resize(std::max<size_t>(Uses.size(), 1));
  Buffer.Before.resize(Buffer.Uses.size() * BlockBytes);
  for (uint64_t Block = 0; Block < Uses.size(); ++Block)
    if (Uses[Block] != BlockUse::None)
      Fill(Block, &Buffer.Before[Block * BlockBytes]);
  if (std::find(Uses.begin(), Uses.end(), BlockUse::Written) != Uses.end())
    Buffer.After.assign(Address, Buffer.Before.size());
}

Memory::Region &Memory::addVariable(std::string Name, char *Address, uint64_t Size, bool IsLocal) {
  Region &Added = Regions.emplace_back();
  Added.Name = std::move(Name);
  Added.Size = Size;
  Added.IsLocal = IsLocal;
  Added.Address = Address;
  if (!Address) {
    void *Mapping = mmap(nullptr, Size + Gap, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (Mapping == MAP_FAILED)
      throw std::bad_alloc();
    // A huge page would be cleared whole for the sake of a few blocks.
    madvise(Mapping, Size + Gap, MADV_NOHUGEPAGE);
    Added.Address = static_cast<char *>(Mapping);
    Added.IsMapped = true;
  }
  return Added;
}

Memory::Region &Memory::addBuffer(std::string Name, std::function<void(uint64_t, char *)> Fill) {
  Region &Added = addVariable(std::move(Name), nullptr, BufferCapacity, /*IsLocal=*/false);
  Added.Fill = Added.holdsSignals() ? [](uint64_t, char *) {} : std::move(Fill);
  return Added;
}

void Memory::startGroup(char Rubbish) {
  for (Region &R : Regions)
    if (R.IsLocal) {
      R.Histories.clear();
      std::memset(R.Address, Rubbish, R.Size);
    }
}

void Memory::allowUndefinedReads() {
  for (Region &R : Regions)
    R.AllowsUndefinedReads = true;
}

Memory::Region *Memory::find(const char *Address, uint64_t Size) {
  for (Region &R : Regions)
    if (Address >= R.Address && Size <= R.Size && Address <= R.Address + R.Size - Size)
      return &R;
  return nullptr;
}

const char *Memory::record(Region &In, const char *Address, uint64_t Size, Access Kind, const Moment &Now) {
  const uint64_t End = Address - In.Address + Size;
  for (uint64_t Offset = Address - In.Address; Offset < End;) {
    const uint64_t Block = Offset / BlockBytes;
    const uint64_t BlockEnd = std::min(End, (Block + 1) * BlockBytes);
    In.Uses.resize(std::max(In.Uses.size(), Block + 1));
    if (In.Uses[Block] == BlockUse::None && In.Fill)
      In.Fill(Block, In.Address + Block * BlockBytes);
    In.Uses[Block] = std::max(In.Uses[Block], Kind == Access::Read ? BlockUse::Read : BlockUse::Written);
    if (Kind != Access::WillWrite && !In.isGuarded()) {
      std::array<History, BlockBytes> &Bytes = In.Histories[Block];
      for (; Offset < BlockEnd; ++Offset)
        if (const char *Fault = recordByte(Bytes[Offset % BlockBytes], In.Address[Offset], Kind, Now,
                                           In.IsLocal && !In.AllowsUndefinedReads))
          return Fault;
    }
    Offset = BlockEnd;
  }
  return nullptr;
}

} // namespace weft::differential
