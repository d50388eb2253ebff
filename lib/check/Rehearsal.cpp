#include "Rehearsal.h"

#include "host/Ledger.h"

#include <algorithm>

namespace weft::check {
namespace {

/// A bit for each abi::Touch. The null storage stands for the host's own memory, and for writes that no check sees.
std::map<std::shared_ptr<host::Storage>, uint32_t>
touchesByStorage(const host::Books &All, const abi::CheckTable &Table, const Arguments &Given) {
  const Objects Memory(Table, Given, {});
  std::map<std::shared_ptr<host::Storage>, uint32_t> Touches;
  for (uint32_t Object = 0; Object < Memory.Bounds.size(); ++Object)
    if (Memory.isOfHost(Object)) {
      Touches[All->storageAt(Memory.Bounds[Object].Address)] |= Memory.touchesOf(Object);
      Touches[nullptr] |= Memory.description(Object).IsUnwatched ? Writes : 0;
    }
  return Touches;
}

} // namespace

bool mayReadUnwritten(const abi::CheckTable &Table, const Arguments &Given) {
  const host::Books All;
  return std::ranges::any_of(touchesByStorage(All, Table, Given), [](const auto &Each) {
    return Each.first && (Each.second & Reads) != 0 && !Each.first->Bytes.isAllWritten();
  });
}

std::shared_ptr<Rehearsal> startRehearsal(const abi::CheckTable &Table, const Arguments &Given, uint64_t Items) {
  // A backup must not take longer than the launch.
  constexpr uint64_t UsualBytes = 1 << 20, BytesForEachItem = 256;
  const host::Books All;
  auto Trial = std::make_shared<Rehearsal>();
  for (const auto &[Where, Touches] : touchesByStorage(All, Table, Given)) {
    // What is only written is written again.
    if ((Touches & Writes) == 0 || (Where && (Touches & Reads) == 0))
      continue;
    // Others may be working on the rest of it.
    if (!Where || Where->Kind != host::NewStorage::Reach::Device || All->Lanes > 1 ||
        Where->Size > UsualBytes + BytesForEachItem * Items)
      return nullptr;
    Trial->Backups.emplace(Where, Rehearsal::Backup{{Where->Start, Where->Start + Where->Size}, Where->Bytes.clone()});
  }
  return Trial;
}

bool wasUndone(const Rehearsal &Tried) { return Tried.IsUndone; }

bool Rehearsal::undoIfNeeded(const Traces &Host, const Footprints &Taken) {
  const host::Books All;
  for (const auto &[Key, Bytes] : Taken) {
    const std::shared_ptr<host::Storage> &Where = Host.ByObject[Key.first].Where;
    if (!Where || Key.second == abi::Touch::Write || Bytes.empty())
      continue;
    const auto Saved = Backups.find(Where);
    const size_t Offset = Bytes.hull().Start - Where->range().Start,
                 Length = std::min(Bytes.hull().size(), Where->Size - Offset);
    IsUndone |=
        (Saved != Backups.end() ? Saved->second.Marks : Where->Bytes).firstUnwritten(Offset, Length) != Offset + Length;
  }
  if (!IsUndone)
    return false;
  for (auto &[Where, Saved] : Backups) {
    std::ranges::copy(Saved.Bytes, Where->Start);
    Where->Bytes = std::move(Saved.Marks);
  }
  return true;
}

} // namespace weft::check
