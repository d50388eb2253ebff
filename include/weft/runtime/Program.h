#pragma once

#include "weft/build/Module.h"
#include "weft/runtime/Context.h"
#include "weft/runtime/Executable.h"

#include <functional>
#include <map>
#include <set>
#include <span>

namespace weft {

class Program final : public ContextObject {
public:
  static constexpr ObjectKind Kind = ObjectKind::Program;

  enum class Origin : uint8_t { Source, Intermediate, Binary, Link };

  /// What the program is on one device.
  struct Build {
    cl_build_status Status = CL_BUILD_NONE;
    std::string Options;
    std::string Log;
    std::shared_ptr<const build::Module> Binary;
    std::shared_ptr<Executable> Runnable; ///< Once an executable has been built.
  };

  Program(Context &Owner, Origin From, std::vector<Ref<Device>> Targets, std::string SourceOrIntermediate = {});

  Origin origin() const { return MadeFrom; }
  /// Whether the kernel was compiled from a source that the application has given, here or in an input of the link.
  bool hasSourceOf(const std::string &Kernel) const {
    return MadeFrom == Origin::Source || FromSource.contains(Kernel);
  }
  /// Only before the program is shared.
  void noteLinkInput(const Program &Input);

  /// They run once the program has gone, and its launches and destructors have ended.
  DestructorCallbacks &destructorCallbacks() { return *OnRelease; }

  /// Such as "the program 1a2b3c4d", for what it has last been built into.
  std::string identity() const;
  /// The source or the SPIR-V.
  const std::string &text() const { return Text; }
  const std::vector<Ref<Device>> &devices() const { return Devices; }
  /// The device's place in devices(), or their count.
  size_t indexOf(const Device &Target) const;
  /// A sub-device that has none of its own has that of its nearest ancestor.
  Build buildOf(size_t Index) const;

  void setBinary(size_t Index, abi::PortableModule Module);
  void specialize(uint32_t Id, std::string Bytes);

  // Each takes places in devices(), and throws ApiError if the program cannot be built now.
  abi::BuildStatus build(std::span<const size_t> Targets, const std::string &Options);
  abi::BuildStatus compile(std::span<const size_t> Targets, const std::string &Options,
                           std::vector<abi::NamedSource> Headers);
  abi::BuildStatus link(std::span<const size_t> Targets, const abi::LinkRequest &Request);

  /// Counts one more kernel, which bars building, and gives the executable of each device, or null where it has none.
  /// Throws ApiError if no device has one.
  std::vector<std::shared_ptr<Executable>> attachKernel();
  void detachKernel();
  /// Of the first device that has one. Throws ApiError if none does.
  std::shared_ptr<Executable> anyExecutable() const;
  /// The kernels that are the same on all devices with an executable. Throws ApiError if none has one.
  std::vector<std::string> commonKernelNames() const;

private:
  std::string plural() const override { return "copies of " + identity(); }
  abi::CompileRequest request(const std::string &Options) const;
  const Build &inheritedBuild(size_t Index) const;
  std::shared_ptr<Executable> firstExecutable() const;
  void begin(std::span<const size_t> Targets);
  abi::BuildStatus run(std::span<const size_t> Targets, const std::string &Options,
                       const std::function<build::BuildOutcome()> &Step);

  Origin MadeFrom;
  std::string Text;
  std::vector<Ref<Device>> Devices;
  std::set<std::string> FromSource;
  std::shared_ptr<DestructorCallbacks> OnRelease;

  mutable std::mutex Lock;
  std::vector<Build> Builds;
  std::map<uint32_t, std::string> Constants;
  size_t Kernels = 0;
};

} // namespace weft
