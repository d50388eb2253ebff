#include "InfoWriter.h"
#include "MemoryChecks.h"

#include "weft/device/Profile.h"
#include "weft/runtime/MemoryCommands.h"

namespace weft {
namespace {

cl_mem createBuffer(cl_context Handle, const cl_mem_properties *Properties, cl_mem_flags GivenFlags, size_t Size,
                    void *HostPointer) {
  Context &Owner = unwrap<Context>(Handle);
  MemoryObject::PropertyList Given = checkedMemoryProperties(Properties, true);
  const cl_mem_flags Flags = checkedMemoryFlags(GivenFlags);
  requireAllocatable(Size);
  requireHostPointerAgrees(Flags, HostPointer);
  if (const std::optional<SharedBlock> Block = HostPointer ? Owner.sharedMemory().find(HostPointer) : std::nullopt)
    require(Block->holds(HostPointer, Size), CL_INVALID_BUFFER_SIZE, "size exceeds the shared allocation at host_ptr");

  const auto Buffer = makeRef<MemoryObject>(Owner, CL_MEM_OBJECT_BUFFER, Flags, Size, HostPointer, std::move(Given));
  if ((Flags & CL_MEM_COPY_HOST_PTR) != 0)
    device::copy(Owner.devices().front()->team(), {Buffer->data()}, {hostBytes(HostPointer)}, {Size});
  return publish(Buffer);
}

void queryMemory(MemoryObject &Subject, cl_mem_info Name, InfoWriter Out) {
  switch (Name) {
  case CL_MEM_TYPE: return Out.write<cl_mem_object_type>(Subject.type());
  case CL_MEM_FLAGS: return Out.write<cl_mem_flags>(Subject.flags());
  case CL_MEM_SIZE: return Out.write<size_t>(Subject.size());
  case CL_MEM_HOST_PTR:
    return Out.write<void *>((Subject.flags() & CL_MEM_USE_HOST_PTR) != 0 ? Subject.hostAddressOf(Subject.data())
                                                                          : nullptr);
  case CL_MEM_MAP_COUNT: return Out.write<cl_uint>(Subject.mappings().count(Subject));
  case CL_MEM_REFERENCE_COUNT: return Out.write<cl_uint>(Subject.applicationCount());
  case CL_MEM_CONTEXT: return Out.write<cl_context>(wrap(&Subject.context()));
  case CL_MEM_ASSOCIATED_MEMOBJECT: return Out.write<cl_mem>(wrap(Subject.parent()));
  case CL_MEM_OFFSET: return Out.write<size_t>(Subject.offset());
  case CL_MEM_USES_SVM_POINTER: return Out.write<cl_bool>(Subject.usesSharedMemory());
  case CL_MEM_PROPERTIES: return Out.writeArray<cl_mem_properties>(Subject.properties());
  case CL_MEM_DEVICE_ADDRESS_EXT:
    require(Subject.isBuffer() && Subject.hasDeviceAddress(), CL_INVALID_OPERATION,
            "the buffer was made without CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
    return Out.writeArray<void *>(std::vector<void *>(Subject.context().devices().size(), Subject.data()));
  default: refuseQuery();
  }
}

/// Kernels may reach the buffer by its address alone, so it stays until all that has been enqueued so far has ended.
void keepForOutstandingCommands(MemoryObject &Buffer) {
  for (const Ref<Command> &Outstanding : Buffer.context().outstandingCommands())
    Outstanding->addCallback(CL_COMPLETE, [Kept = Ref(Buffer)](Event &, cl_int) {});
}

} // namespace
} // namespace weft

using namespace weft;

cl_mem clCreateBuffer(cl_context Handle, cl_mem_flags Flags, size_t Size, void *HostPointer, cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&] { return createBuffer(Handle, nullptr, Flags, Size, HostPointer); });
}

cl_mem clCreateBufferWithProperties(cl_context Handle, const cl_mem_properties *Properties, cl_mem_flags Flags,
                                    size_t Size, void *HostPointer, cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&] { return createBuffer(Handle, Properties, Flags, Size, HostPointer); });
}

cl_mem clCreateSubBuffer(cl_mem Handle, cl_mem_flags GivenFlags, cl_buffer_create_type Type, const void *Info,
                         cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&] {
    MemoryObject &Parent = unwrap<MemoryObject>(Handle);
    require(Parent.isBuffer() && !Parent.parent(), CL_INVALID_MEM_OBJECT,
            "the parent is no buffer, or is a sub-buffer");
    const cl_mem_flags Flags = checkedViewFlags(Parent, GivenFlags);
    require(Type == CL_BUFFER_CREATE_TYPE_REGION && Info, CL_INVALID_VALUE, "no region is given");
    const auto [Origin, Size] = *static_cast<const cl_buffer_region *>(Info);
    require(Size != 0, CL_INVALID_BUFFER_SIZE, "the region is empty");
    checkedRange(Parent, Origin, Size);
    require(Origin % device::profile().BaseAlignmentBytes == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
            "the origin is not aligned to CL_DEVICE_MEM_BASE_ADDR_ALIGN");
    return publish(makeRef<MemoryObject>(Parent, CL_MEM_OBJECT_BUFFER, Flags, Origin, Size));
  });
}

cl_int clRetainMemObject(cl_mem Handle) { return retainHandle<MemoryObject>(Handle); }

cl_int clReleaseMemObject(cl_mem Handle) {
  const cl_int Code = apiCall(Handle, [&] {
    if (MemoryObject &Subject = unwrap<MemoryObject>(Handle);
        Subject.hasDeviceAddress() && Subject.applicationCount() == 1)
      keepForOutstandingCommands(Subject);
  });
  return Code == CL_SUCCESS ? releaseHandle<MemoryObject>(Handle) : Code;
}

cl_int clGetMemObjectInfo(cl_mem Handle, cl_mem_info Name, size_t Room, void *Value, size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] { queryMemory(unwrap<MemoryObject>(Handle), Name, {Room, Value, SizeOut}); });
}

cl_int clSetMemObjectDestructorCallback(cl_mem Handle, void(CL_CALLBACK *Notify)(cl_mem, void *), void *UserData) {
  return addDestructorCallback<MemoryObject>(Handle, Notify, UserData);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue QueueHandle, cl_mem Handle, void *Mapped, cl_uint NumEvents,
                               const cl_event *Events, cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    MemoryObject &Memory = unwrap<MemoryObject>(Handle);
    requireSameContext(Call, Memory);
    const std::optional<Mapping> Closed = Memory.mappings().remove(Memory, Mapped);
    require(Closed.has_value(), CL_INVALID_VALUE, "mapped_ptr is not a mapping of this object");
    submitMapping(Call, CL_COMMAND_UNMAP_MEM_OBJECT, CL_FALSE, *Closed, Closed->ForWriting, &Memory);
  });
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue QueueHandle, cl_uint NumObjects, const cl_mem *Objects,
                                  cl_mem_migration_flags Flags, cl_uint NumEvents, const cl_event *Events,
                                  cl_event *EventOut) {
  return apiCall(QueueHandle, [&] {
    Enqueue Call(QueueHandle, NumEvents, Events, EventOut);
    require(Objects && NumObjects != 0, CL_INVALID_VALUE, "no memory object is given");
    for (const cl_mem Handle : std::span(Objects, NumObjects))
      requireSameContext(Call, unwrap<MemoryObject>(Handle));
    requireValidMigrationFlags(Flags);
    Call.submit<EmptyCommand>(CL_COMMAND_MIGRATE_MEM_OBJECTS, CL_FALSE);
  });
}
