#pragma once

#include "weft/runtime/MemoryObject.h"
#include "weft/runtime/Program.h"

namespace weft {

/// A kernel of a program, and its arguments so far. As in the specification, only one thread may set them at a time.
class Kernel final : public Object {
public:
  static constexpr ObjectKind Kind = ObjectKind::Kernel;

  /// What an argument's bytes in the block do not say.
  struct Binding {
    bool IsSet = false;
    bool IsAddress = false;         ///< Shared or system memory, which other pointers may reach.
    uint64_t Bytes = 0;             ///< Of local memory or of the object pointed into; UnknownBytes for system memory.
    MemoryObject::Witness Memory{}; ///< For a buffer or an image.
  };
  static constexpr uint64_t UnknownBytes = UINT64_MAX;

  struct OnDevice {
    std::shared_ptr<Executable> Linked;
    KernelCode *Code = nullptr; ///< Null where the device has no executable.
  };

  /// Throws ApiError if the program has no such kernel, or if its devices disagree on the arguments.
  Kernel(Program &Parent, std::string_view Name);
  ~Kernel() override;
  Ref<Kernel> clone() const;

  Program &program() const { return *Home; }
  Context &context() const { return Home->context(); }
  Context *owner() override { return &context(); }

  /// On the first device that has it. The name and the arguments are the same on all.
  const abi::KernelDescription &description() const { return First->Code->description(); }
  bool hasArgumentInfo() const { return First->Linked->description().HasArgumentInfo; }
  /// Only kernels may launch one of these.
  bool isBlock() const;
  /// Null if the program has not been built for the device.
  const OnDevice *find(const Device &Target) const;
  void anticipateLaunch() const { First->Linked->anticipate(*First->Code); }

  void setValue(uint32_t Index, const void *Bytes);
  void setMemory(uint32_t Index, MemoryObject *Memory);
  void setAddress(uint32_t Index, const void *Address);
  void setLocal(uint32_t Index, size_t Bytes);

  const std::vector<std::byte> &argumentBlock() const { return Block; }
  const std::vector<Binding> &bindings() const { return Bindings; }
  /// With the arguments set so far. It saturates.
  uint64_t localBytes(const abi::KernelDescription &Declared) const;

  /// For the launches and queries that follow.
  void vary(const abi::Semantics &Meaning);

  /// The application has said that the kernel follows pointers that are not arguments.
  void setReachesOtherMemory() { ReachesOther = true; }
  bool reachesOtherMemory() const { return ReachesOther; }

  /// While the host is watched: the call that has set an argument has returned.
  void noteOutcome(uint32_t Index, bool HasFailed);
  /// While the host is watched: reports what is wrong with the arguments of the launch that is being enqueued.
  void checkArguments();

private:
  std::string plural() const override;
  void checkDefinitions(std::string_view Name);
  void bind(uint32_t Index, const void *Bytes, Binding Facts);

  Ref<Program> Home;
  std::vector<OnDevice> Devices;
  const OnDevice *First = nullptr;
  std::vector<std::byte> Block;
  std::vector<Binding> Bindings;
  bool ReachesOther = false;
  std::map<uint32_t, check::host::Stack> Refusals;
};

} // namespace weft
