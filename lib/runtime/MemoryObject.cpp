#include "weft/runtime/MemoryObject.h"

#include "weft/api/Extensions.h"
#include "weft/runtime/Error.h"

namespace weft {
namespace {

device::Allocation allocateUnlessLent(cl_mem_flags Flags, size_t Bytes) try {
  return (Flags & CL_MEM_USE_HOST_PTR) != 0 ? device::Allocation() : device::Allocation(Bytes);
} catch (const std::bad_alloc &) {
  refuse(CL_MEM_OBJECT_ALLOCATION_FAILURE, "the system has no memory for the object");
}

bool asksForAddress(const MemoryObject::PropertyList &Properties) {
  for (size_t Index = 0; Index + 1 < Properties.size(); Index += 2)
    if (Properties[Index] == CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT)
      return Properties[Index + 1] != CL_FALSE;
  return false;
}

} // namespace

MemoryObject::MemoryObject(Context &Owner, cl_mem_object_type MemoryType, cl_mem_flags MemoryFlags, size_t Bytes,
                           void *HostPointer, PropertyList Given)
    : ContextObject(Kind, Owner), Type(MemoryType), Flags(MemoryFlags), Size(Bytes),
      Storage(allocateUnlessLent(MemoryFlags, Bytes)),
      Data(Storage.data() ? Storage.data() : static_cast<std::byte *>(HostPointer)),
      InSharedMemory(!Storage.data() && Owner.sharedMemory().find(HostPointer)), Properties(std::move(Given)),
      Addressed(asksForAddress(Properties)) {}

MemoryObject::MemoryObject(MemoryObject &Viewed, cl_mem_object_type MemoryType, cl_mem_flags MemoryFlags, size_t Origin,
                           size_t Bytes, PropertyList Given)
    : ContextObject(Kind, Viewed.context()), Type(MemoryType), Flags(MemoryFlags), Size(Bytes), Parent(Viewed),
      Data(Viewed.Data + Origin), InSharedMemory(Viewed.InSharedMemory), Properties(std::move(Given)),
      Addressed(Viewed.Addressed) {}

MemoryObject::~MemoryObject() {
  Alive->store(nullptr, std::memory_order_relaxed);
  if (Parent)
    mappings().forget(*this);
  OnDestruction.run();
}

} // namespace weft
