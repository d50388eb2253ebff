#include "InfoWriter.h"

#include "weft/device/Profile.h"
#include "weft/runtime/Pipe.h"

namespace weft {
namespace {

void queryPipe(const PacketRing &Ring, cl_pipe_info Name, InfoWriter Out) {
  switch (Name) {
  case CL_PIPE_PACKET_SIZE: return Out.write<cl_uint>(Ring.packetBytes());
  case CL_PIPE_MAX_PACKETS: return Out.write<cl_uint>(Ring.slots());
  case CL_PIPE_PROPERTIES: return Out.writeArray<cl_pipe_properties>({});
  default: refuseQuery();
  }
}

} // namespace
} // namespace weft

using namespace weft;

cl_mem clCreatePipe(cl_context Handle, cl_mem_flags Flags, cl_uint PacketBytes, cl_uint Slots,
                    const cl_pipe_properties *Properties, cl_int *CodeOut) {
  return apiCreate(Handle, CodeOut, [&] {
    constexpr cl_mem_flags Allowed = CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    Context &Owner = unwrap<Context>(Handle);
    require(device::profile().has("__opencl_c_pipes"), CL_INVALID_OPERATION, "the device has no pipes");
    require((Flags & ~Allowed) == 0, CL_INVALID_VALUE, "flags has a bit that a pipe cannot have");
    require(!Properties, CL_INVALID_VALUE, "properties is not null");
    require(PacketBytes != 0 && PacketBytes <= Pipe::MaxPacketBytes && Slots != 0, CL_INVALID_PIPE_SIZE,
            "a size is zero, or that of a packet exceeds CL_DEVICE_PIPE_MAX_PACKET_SIZE");
    return publish(makeRef<Pipe>(Owner, Flags != 0 ? Flags : Allowed, PacketBytes, Slots));
  });
}

cl_int clGetPipeInfo(cl_mem Handle, cl_pipe_info Name, size_t Room, void *Value, size_t *SizeOut) {
  return apiQuery(Handle, Name, [&] {
    const MemoryObject &Subject = unwrap<MemoryObject>(Handle);
    require(Subject.type() == CL_MEM_OBJECT_PIPE, CL_INVALID_MEM_OBJECT, "the memory object is not a pipe");
    queryPipe(static_cast<const Pipe &>(Subject).ring(), Name, {Room, Value, SizeOut});
  });
}
