#include "weft/runtime/MemoryObject.h"

#include "weft/api/Extensions.h"

namespace weft {
namespace {

bool asksForAddress(const MemoryObject::PropertyList &Properties) {
  for (size_t Index = 0; Index + 1 < Properties.size(); Index += 2)
    if (Properties[Index] == CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT)
      return Properties[Index + 1] != CL_FALSE;
  return false;
}

} // namespace

MemoryObject::MemoryObject(Context &Owner, cl_mem_object_type MemoryType, cl_mem_flags MemoryFlags, size_t Length,
                           void *HostPointer, PropertyList Given, size_t Padding)
    : ContextObject(Kind, Owner), Type(MemoryType), Flags(MemoryFlags), Size(Length),
      InSharedMemory((Flags & CL_MEM_USE_HOST_PTR) != 0 && Owner.sharedMemory().find(HostPointer)),
      OwnBytes(Backing::Request{isBuffer()  ? "a buffer"
                                : isImage() ? "an image"
                                            : "a pipe",
                                Size, Size - Padding,
                                (Flags & CL_MEM_USE_HOST_PTR) != 0 ? static_cast<std::byte *>(HostPointer) : nullptr,
                                InSharedMemory, /*IsUnwritten=*/HostPointer == nullptr}),
      Bytes(&*OwnBytes), Data(Bytes->onDevice()), Properties(std::move(Given)), Addressed(asksForAddress(Properties)) {
  if (Addressed)
    Bytes->upload();
  if (check::host::IsWatching && (Addressed || !isBuffer()))
    check::host::takeAsWritten(Data);
}

MemoryObject::MemoryObject(MemoryObject &Viewed, cl_mem_object_type MemoryType, cl_mem_flags MemoryFlags, size_t Origin,
                           size_t Length, PropertyList Given)
    : ContextObject(Kind, Viewed.context()), Type(MemoryType), Flags(MemoryFlags), Size(Length), Parent(Viewed),
      InSharedMemory(Viewed.InSharedMemory), Bytes(Viewed.Bytes), Data(Viewed.Data + Origin),
      Properties(std::move(Given)), Addressed(Viewed.Addressed) {
  if (check::host::IsWatching && !isBuffer())
    check::host::takeAsWritten(Data);
}

MemoryObject::~MemoryObject() {
  Alive->Object.store(nullptr, std::memory_order_relaxed);
  if (Parent)
    mappings().forget(*this);
  OwnBytes.reset();
  OnDestruction.run();
}

void MemoryObject::noteRelease() {
  Alive->Released = check::host::captureStack();
  Object::noteRelease();
}

} // namespace weft
