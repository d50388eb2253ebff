#pragma once

#include "weft/abi/Image.h"
#include "weft/device/Allocation.h"
#include "weft/runtime/Context.h"
#include "weft/runtime/Mappings.h"

#include <memory>
#include <vector>

namespace weft {

/// A buffer, a sub-buffer, or the base of an image or a pipe. Host and device share its bytes, so mapping copies
/// nothing.
class MemoryObject : public ContextObject {
public:
  static constexpr ObjectKind Kind = ObjectKind::Memory;
  using PropertyList = std::vector<cl_mem_properties>;

  /// Uses HostPointer itself under CL_MEM_USE_HOST_PTR, and otherwise allocates. It copies nothing.
  MemoryObject(Context &Owner, cl_mem_object_type MemoryType, cl_mem_flags MemoryFlags, size_t Bytes, void *HostPointer,
               PropertyList Given = {});
  /// A view of another object's bytes: a sub-buffer, or an image made from a buffer or an image.
  MemoryObject(MemoryObject &Viewed, cl_mem_object_type MemoryType, cl_mem_flags MemoryFlags, size_t Origin,
               size_t Bytes, PropertyList Given = {});
  ~MemoryObject() override;

  cl_mem_object_type type() const { return Type; }
  bool isBuffer() const { return Type == CL_MEM_OBJECT_BUFFER; }
  bool isImage() const { return !isBuffer() && Type != CL_MEM_OBJECT_PIPE; }
  cl_mem_flags flags() const { return Flags; }
  std::byte *data() const { return Data; }
  size_t size() const { return Size; }
  MemoryObject *parent() const { return Parent.get(); }
  size_t offset() const { return Parent ? Data - Parent->Data : 0; }
  const PropertyList &properties() const { return Properties; }
  bool usesSharedMemory() const { return InSharedMemory; }
  /// The application may ask for its address, and give that to kernels in any way.
  bool hasDeviceAddress() const { return Addressed; }
  DestructorCallbacks &destructorCallbacks() { return OnDestruction; }

  /// What a kernel gets for an image; null for any other object.
  virtual const abi::ImageDescriptor *imageDescriptor() const { return nullptr; }

  /// Shared with all views of the same bytes.
  Mappings &mappings() { return Parent ? Parent->mappings() : Mapped; }

  /// Holds this object's address, and null once it is gone. A kernel keeps this, as it must not keep the object.
  using Witness = std::shared_ptr<std::atomic<MemoryObject *>>;
  const Witness &witness() const { return Alive; }

private:
  cl_mem_object_type Type;
  cl_mem_flags Flags;
  size_t Size;
  Ref<MemoryObject> Parent;
  device::Allocation Storage;
  std::byte *Data;
  bool InSharedMemory;
  PropertyList Properties;
  bool Addressed;
  Witness Alive = std::make_shared<std::atomic<MemoryObject *>>(this);
  Mappings Mapped;
  DestructorCallbacks OnDestruction;
};

} // namespace weft
