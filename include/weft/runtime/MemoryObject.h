#pragma once

#include "weft/abi/Image.h"
#include "weft/runtime/Backing.h"
#include "weft/runtime/Context.h"
#include "weft/runtime/Mappings.h"

#include <memory>
#include <optional>
#include <vector>

namespace weft {

/// A buffer, a sub-buffer, or the base of an image or a pipe.
class MemoryObject : public ContextObject {
public:
  static constexpr ObjectKind Kind = ObjectKind::Memory;
  using PropertyList = std::vector<cl_mem_properties>;

  /// It copies nothing under CL_MEM_COPY_HOST_PTR. The last Padding bytes hold nothing.
  MemoryObject(Context &Owner, cl_mem_object_type MemoryType, cl_mem_flags MemoryFlags, size_t Length,
               void *HostPointer, PropertyList Given = {}, size_t Padding = 0);
  /// A view of another object's bytes: a sub-buffer, or an image made from a buffer or an image.
  MemoryObject(MemoryObject &Viewed, cl_mem_object_type MemoryType, cl_mem_flags MemoryFlags, size_t Origin,
               size_t Length, PropertyList Given = {});
  ~MemoryObject() override;

  cl_mem_object_type type() const { return Type; }
  bool isBuffer() const { return Type == CL_MEM_OBJECT_BUFFER; }
  bool isImage() const { return !isBuffer() && Type != CL_MEM_OBJECT_PIPE; }
  cl_mem_flags flags() const { return Flags; }
  std::byte *data() const { return Data; }
  /// Where the host sees this byte of data() when it is mapped.
  std::byte *hostAddressOf(const std::byte *Byte) { return Bytes->onHost() + (Byte - Bytes->onDevice()); }
  void prepareForCommand() {
    noteUse();
    Bytes->upload();
  }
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

  struct Fate {
    std::atomic<MemoryObject *> Object; ///< Null once it is gone.
    check::host::Stack Released;
  };
  /// A kernel keeps this, as it must not keep the object.
  using Witness = std::shared_ptr<Fate>;
  const Witness &witness() const { return Alive; }

private:
  void noteRelease() override;

  cl_mem_object_type Type;
  cl_mem_flags Flags;
  size_t Size;
  Ref<MemoryObject> Parent;
  bool InSharedMemory;
  std::optional<Backing> OwnBytes;
  Backing *Bytes;
  std::byte *Data;
  PropertyList Properties;
  bool Addressed;
  Witness Alive = std::make_shared<Fate>(this);
  Mappings Mapped;
  DestructorCallbacks OnDestruction;
};

} // namespace weft
