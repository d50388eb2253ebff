// The checks that buffers, images and shared memory have in common.
#pragma once

#include "Enqueue.h"

#include "weft/device/Transfer.h"
#include "weft/runtime/MemoryObject.h"

namespace weft {

/// For a new object with bytes of its own. Returns the flags, or CL_MEM_READ_WRITE for none.
cl_mem_flags checkedMemoryFlags(cl_mem_flags Flags);
/// For a view of Parent. Returns the flags with the inherited ones filled in.
cl_mem_flags checkedViewFlags(const MemoryObject &Parent, cl_mem_flags Flags);
void requireAllocatable(size_t Size);
void requireHostPointerAgrees(cl_mem_flags Flags, const void *HostPointer);
/// Gives the list as it is, which is empty for null.
MemoryObject::PropertyList checkedMemoryProperties(const cl_mem_properties *Properties, bool OfBuffer);
void requireDeviceAddresses();

/// A buffer of the call's context.
MemoryObject &unwrapBuffer(const Enqueue &Call, cl_mem Handle);

void requireMutable(const MemoryObject &Memory);
void requireHostReadable(const MemoryObject &Memory);
void requireHostWritable(const MemoryObject &Memory);
void requireValidMapFlags(cl_map_flags Flags);
void requireValidMigrationFlags(cl_mem_migration_flags Flags);
void requireValidPattern(const void *Pattern, size_t PatternSize, size_t Start, size_t Size);

/// The address of Size bytes at Offset, which must lie inside the object.
std::byte *checkedRange(const MemoryObject &Memory, size_t Offset, size_t Size);
void requireNoOverlap(device::Strided First, device::Strided Second, device::Extent Size);

/// Checks and submits a map command, and returns the box's address, which clEnqueueUnmapMemObject then accepts once.
void *submitMap(Enqueue &Call, cl_command_type Type, cl_bool Blocking, MemoryObject &Memory, cl_map_flags Flags,
                device::Strided Place, device::Extent Size);
/// Submits a map or an unmap. See MappingCommand.
void submitMapping(Enqueue &Call, cl_command_type Type, cl_bool Blocking, const Mapping &Region, bool Moves,
                   MemoryObject *Through = nullptr);

void requireSvm(cl_device_svm_capabilities Needed = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
// The commands that shared virtual memory and unified shared memory both have, with their checks.
void submitCopyByAddress(Enqueue &Call, cl_command_type Type, cl_bool Blocking, void *Target, const void *Source,
                         size_t Size);
void submitFillByAddress(Enqueue &Call, cl_command_type Type, void *Target, const void *Pattern, size_t PatternSize,
                         size_t Size);

inline std::byte *hostBytes(const void *Pointer) { return static_cast<std::byte *>(const_cast<void *>(Pointer)); }

} // namespace weft
