#include "MemoryChecks.h"

#include "PropertyList.h"

#include "weft/device/Profile.h"
#include "weft/runtime/MemoryCommands.h"

#include <bit>

namespace weft {
namespace {

constexpr cl_mem_flags KernelAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags HostAccess = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags HostPointerUse = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;
constexpr cl_mem_flags Writing = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY;

} // namespace

cl_mem_flags checkedMemoryFlags(cl_mem_flags Flags) {
  const bool Immutable =
      (Flags & CL_MEM_IMMUTABLE_EXT) != 0 && device::profile().has("cl_ext_immutable_memory_objects");
  require((Flags & ~(KernelAccess | HostAccess | HostPointerUse | (Immutable ? CL_MEM_IMMUTABLE_EXT : 0))) == 0,
          CL_INVALID_VALUE, "flags has an unknown bit");
  require(!Immutable || (Flags & Writing) == 0, CL_INVALID_VALUE, "flags allow writing to an immutable object");
  require(std::popcount(Flags & KernelAccess) <= 1 && std::popcount(Flags & HostAccess) <= 1 &&
              ((Flags & CL_MEM_USE_HOST_PTR) == 0 || (Flags & HostPointerUse) == CL_MEM_USE_HOST_PTR),
          CL_INVALID_VALUE, "flags has bits that exclude each other");
  return Flags == 0 ? CL_MEM_READ_WRITE : Flags;
}

cl_mem_flags checkedViewFlags(const MemoryObject &Parent, cl_mem_flags Flags) {
  Flags |= Parent.flags() & CL_MEM_IMMUTABLE_EXT;
  checkedMemoryFlags(Flags);
  require((Flags & HostPointerUse) == 0, CL_INVALID_VALUE,
          "the use of a host pointer is inherited, and cannot be given");
  const auto Narrow = [&](cl_mem_flags Group, cl_mem_flags Widest, cl_mem_flags Narrowest) {
    const cl_mem_flags Own = Flags & Group, Inherited = Parent.flags() & Group;
    require(Own == 0 || Own == Inherited || Own == Narrowest || Inherited == 0 || Inherited == Widest, CL_INVALID_VALUE,
            "flags allow an access that the parent's do not");
    return Own != 0 ? Own : Inherited;
  };
  const cl_mem_flags Result = Narrow(KernelAccess, CL_MEM_READ_WRITE, 0) |
                              Narrow(HostAccess, 0, CL_MEM_HOST_NO_ACCESS) | (Parent.flags() & HostPointerUse) |
                              (Flags & CL_MEM_IMMUTABLE_EXT);
  return (Flags & CL_MEM_IMMUTABLE_EXT) != 0 ? Result & ~CL_MEM_READ_WRITE : Result;
}

void requireAllocatable(size_t Size) {
  require(Size != 0 && Size <= Device::maxAllocationBytes(), CL_INVALID_BUFFER_SIZE,
          "size is zero or exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE");
}

void requireHostPointerAgrees(cl_mem_flags Flags, const void *HostPointer) {
  const bool HasContents = (Flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
  require(HasContents || (Flags & CL_MEM_IMMUTABLE_EXT) == 0, CL_INVALID_VALUE,
          "an immutable object needs its contents");
  require(HasContents == (HostPointer != nullptr), CL_INVALID_HOST_PTR,
          "host_ptr must be given exactly when flags say to use or copy it");
}

MemoryObject::PropertyList checkedMemoryProperties(const cl_mem_properties *Properties, bool OfBuffer) {
  return readProperties(Properties, CL_INVALID_PROPERTY, [&](cl_mem_properties Name, cl_mem_properties Value) {
    require(OfBuffer && Name == CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT && Value <= CL_TRUE, CL_INVALID_PROPERTY,
            "a memory property or its value is unknown");
    requireDeviceAddresses();
  });
}

void requireDeviceAddresses() {
  require(device::profile().has("cl_ext_buffer_device_address"), CL_INVALID_OPERATION,
          "the device does not tell the addresses of buffers");
}

MemoryObject &unwrapBuffer(const Enqueue &Call, cl_mem Handle) {
  MemoryObject &Memory = unwrap<MemoryObject>(Handle);
  require(Memory.isBuffer(), CL_INVALID_MEM_OBJECT, "the memory object is not a buffer");
  requireSameContext(Call, Memory);
  return Memory;
}

void requireMutable(const MemoryObject &Memory) {
  require((Memory.flags() & CL_MEM_IMMUTABLE_EXT) == 0, CL_INVALID_OPERATION, "the object is immutable");
}

void requireHostReadable(const MemoryObject &Memory) {
  require((Memory.flags() & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the object's flags bar the host from reading it");
}

void requireHostWritable(const MemoryObject &Memory) {
  requireMutable(Memory);
  require((Memory.flags() & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS)) == 0, CL_INVALID_OPERATION,
          "the object's flags bar the host from writing it");
}

void requireValidMapFlags(cl_map_flags Flags) {
  require(Flags == CL_MAP_WRITE_INVALIDATE_REGION || (Flags & ~(CL_MAP_READ | CL_MAP_WRITE)) == 0, CL_INVALID_VALUE,
          "map_flags is not valid");
}

void requireValidMigrationFlags(cl_mem_migration_flags Flags) {
  require((Flags & ~(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)) == 0, CL_INVALID_VALUE,
          "flags has an unknown bit");
}

void requireValidPattern(const void *Pattern, size_t PatternSize, size_t Start, size_t Size) {
  require(Pattern != nullptr, CL_INVALID_VALUE, "pattern is null");
  require(std::has_single_bit(PatternSize) && PatternSize <= device::MaxPatternBytes, CL_INVALID_VALUE,
          "pattern_size is not a power of two up to 128");
  require(Start % PatternSize == 0 && Size % PatternSize == 0, CL_INVALID_VALUE,
          "the start or the size is not a multiple of pattern_size");
}

std::byte *checkedRange(const MemoryObject &Memory, size_t Offset, size_t Size) {
  require(Offset <= Memory.size() && Size <= Memory.size() - Offset, CL_INVALID_VALUE, "the region is out of bounds");
  return Memory.data() + Offset;
}

void requireNoOverlap(device::Strided First, device::Strided Second, device::Extent Size) {
  require(!device::overlap(First, Size, Second, Size), CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
}

void *submitMap(Enqueue &Call, cl_command_type Type, cl_bool Blocking, MemoryObject &Memory, cl_map_flags Flags,
                device::Strided Place, device::Extent Size) {
  requireValidMapFlags(Flags);
  const bool ForWriting = (Flags & ~CL_MAP_READ) != 0;
  if ((Flags & CL_MAP_READ) != 0)
    requireHostReadable(Memory);
  if (ForWriting)
    requireHostWritable(Memory);
  const Mapping New{
      &Memory, {Memory.hostAddressOf(Place.Start), Place.RowPitch, Place.SlicePitch}, Size, ForWriting, Place.Start};
  const bool IsCopied = New.Device != New.Place.Start;
  // What the host has written to an open mapping must stay.
  const bool Moves =
      Flags != CL_MAP_WRITE_INVALIDATE_REGION && !(IsCopied && Memory.mappings().isMappedForWriting(New));
  require(Memory.mappings().add(New), CL_INVALID_OPERATION, "the region overlaps another that is mapped for writing");
  try {
    submitMapping(Call, Type, Blocking, New, Moves, &Memory);
  } catch (...) {
    Memory.mappings().remove(Memory, New.Place.Start);
    throw;
  }
  return New.Place.Start;
}

void submitMapping(Enqueue &Call, cl_command_type Type, cl_bool Blocking, const Mapping &Region, bool Moves,
                   MemoryObject *Through) {
  const bool IsUnmap = Type == CL_COMMAND_UNMAP_MEM_OBJECT || Type == CL_COMMAND_SVM_UNMAP;
  if (Region.Device != Region.Place.Start || check::host::IsWatching)
    Call.submit<MappingCommand>(Type, Blocking, Region, IsUnmap, Moves, Through);
  else
    Call.submit<EmptyCommand>(Type, Blocking, Through);
}

} // namespace weft
