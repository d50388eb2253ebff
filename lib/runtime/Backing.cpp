#include "weft/runtime/Backing.h"

#include "weft/runtime/Device.h"
#include "weft/runtime/Error.h"

#include <cstring>
#include <sys/mman.h>

namespace weft {
namespace {

device::Allocation allocate(const Backing::Request &Wanted) try {
  const bool IsInPlace = Wanted.Lent && (Wanted.IsShared || !Device::hasSeparateMemory());
  return IsInPlace ? device::Allocation() : device::Allocation(Wanted.Bytes);
} catch (const std::bad_alloc &) {
  refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the system has no memory for the object");
}

} // namespace

Backing::Backing(const Request &Wanted)
    : Room(Wanted.IsShared ? 0 : Wanted.Bytes, CL_MEM_OBJECT_ALLOCATION_FAILURE), Size(Wanted.UsedBytes),
      Lent(Wanted.Lent), Own(allocate(Wanted)), Data(Own.data() ? Own.data() : Lent),
      IsWatched(check::host::IsWatching && !Wanted.IsShared) {
  if (!IsWatched)
    return;
  check::host::addStorage({.Noun = Wanted.Noun,
                           .Start = Data,
                           .Size = Size,
                           .IsUnwritten = Wanted.IsUnwritten,
                           .Lent = Own.data() ? Lent : nullptr});
  if (!Own.data())
    check::host::takeAsWritten(Data);
}

Backing::~Backing() {
  if (IsWatched && (Lent || View))
    check::host::returnHostMemory();
  if (IsWatched)
    check::host::removeStorage(Data);
  if (View)
    munmap(View, Size);
}

std::byte *Backing::onHost() {
  if (Lent || !Device::hasSeparateMemory())
    return Lent ? Lent : Data;
  std::call_once(Prepared, [this] {
    void *Pages = mmap(nullptr, Size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (Pages == MAP_FAILED)
      throw std::bad_alloc();
    View = static_cast<std::byte *>(Pages);
  });
  return View;
}

void Backing::uploadOnce() {
  std::call_once(Prepared, [this] { std::memcpy(Data, Lent, Size); });
}

} // namespace weft
