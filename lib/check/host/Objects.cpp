// Objects that pile up, and arguments that are gone.
#include "Ledger.h"

#include <algorithm>

namespace weft::check::host {
namespace {

constexpr size_t LeastPile = 10;

/// An object counts if the application has gone on to launch, has made two more like it, and has not used it since.
/// Those that it makes in one go, or keeps to use later, are merely alive.
size_t countAbandoned(std::vector<const Living *> &Alike) {
  std::ranges::sort(Alike, {}, &Living::Time);
  size_t Count = 0;
  for (size_t Index = 0; Index + 2 < Alike.size(); ++Index) {
    const uint64_t Launches = Alike[Index]->Launches;
    const auto Later = std::ranges::upper_bound(Alike.begin() + Index, Alike.end(), Launches, {}, &Living::Launches);
    if (Alike.end() - Later > 1 && Alike[Index]->LastUse->load(std::memory_order_relaxed) < Later[1]->Time)
      ++Count;
  }
  return Count;
}

} // namespace

void noteCreation(const void *Object, std::string Kind, bool IsEvent, const std::atomic<uint32_t> &LastUse) {
  if (!asks(abi::Check::Leaks))
    return;
  Stack Call = captureStack();
  const Books All;
  All->Objects[Object] = {std::move(Kind), std::move(Call), Clock, IsEvent ? All->Steps : All->Launches, &LastUse};
}

void noteRelease(const void *Object) { Books()->Objects.erase(Object); }

void reportPiles(Books &All, std::string_view OnlyKind) {
  std::map<std::pair<std::string, CallStack>, std::vector<const Living *>> Piles;
  for (const auto &[Object, Each] : All->Objects)
    if (OnlyKind.empty() || Each.Kind == OnlyKind)
      Piles[{Each.Kind, *Each.Created}].push_back(&Each);
  for (auto &[Source, Alike] : Piles)
    if (countAbandoned(Alike) + 2 >= LeastPile)
      All.complain({.Which = abi::Check::Leaks,
                    .Message = std::to_string(Alike.size()) + ' ' + Source.first +
                               " from this call have piled up, and are never released",
                    .Notes = {{"", Alike.front()->Created}}});
}

void reportPilesOfAllocations() {
  Books All;
  reportPiles(All, Allocations);
}

void reportArgument(const std::string &Kernel, const std::string &Message, const std::string &Note, Stack Cause) {
  Complaint New{abi::Check::Arguments, Kernel, Message, {{"", captureStack()}}};
  if (Cause)
    New.Notes.push_back({Note, std::move(Cause)});
  Books().complain(std::move(New));
}

} // namespace weft::check::host
