#pragma once

#include "weft/device/Allocation.h"
#include "weft/runtime/DestructorCallbacks.h"
#include "weft/runtime/VariantFamily.h"

#include <deque>
#include <string_view>
#include <unordered_map>

namespace weft {

/// All machine code of one kernel, which every cl_kernel of that name shares.
class KernelCode {
public:
  KernelCode(std::shared_ptr<const build::Module> Program, const abi::KernelDescription &Declared,
             abi::Semantics Wanted);

  /// As the program declares it, with what the profile and the semantics add.
  const abi::KernelDescription &description() const { return Description; }
  /// The images and samplers.
  const std::vector<uint32_t> &alwaysFixed() const { return AlwaysFixed; }

  bool takesSameArguments(const KernelCode &Other) const;

  /// The same kernel with other semantics. It lives as long as this.
  KernelCode &varied(const abi::Semantics &Wanted);

  /// Arguments is read only for the arguments that are always fixed.
  VariantFamily &familyFor(bool LargeIds, bool RaggedRows, const std::byte *Arguments);

private:
  std::shared_ptr<const build::Module> Module;
  const abi::KernelDescription &Original;
  abi::KernelDescription Description;
  abi::Semantics Meaning;
  std::vector<uint32_t> AlwaysFixed;
  std::atomic<VariantFamily *> Latest{nullptr};
  std::mutex Lock;
  std::list<VariantFamily> Families;
  std::list<KernelCode> Variations;
};

/// A linked program on one device. Launches keep it alive, as its cl_program may be released or built again.
class Executable {
public:
  /// Holds on to the callbacks, so that they come after the destructors.
  Executable(std::shared_ptr<const build::Module> Linked, std::shared_ptr<DestructorCallbacks> Callbacks);
  /// Runs the program's destructors, if its constructors have run.
  ~Executable();

  const abi::ProgramDescription &description() const { return Module->description(); }
  /// Null if there is no such kernel or block.
  KernelCode *find(std::string_view Name);

  /// Starts to generate code for a kernel that has been created, unless too many such guesses are still unconfirmed.
  void anticipate(KernelCode &Code);
  /// Makes the program-scope variables if this is the first launch. Throws ApiError.
  void prepareForLaunch() {
    if (!Prepared.load(std::memory_order_acquire) || Guesses.load(std::memory_order_relaxed) != 0)
      prepare();
  }
  void *variables() const { return Variables.data(); }

private:
  static constexpr size_t VariableAlignment = 4096;

  void prepare();
  bool runOnce(const build::Variant &Code) noexcept;

  std::shared_ptr<const build::Module> Module;
  std::deque<KernelCode> Kernels;
  std::unordered_map<std::string_view, KernelCode *> ByName;
  std::atomic<uint32_t> Guesses{0};
  std::atomic<bool> Prepared{false};
  std::mutex Lock;
  device::Allocation Variables;
  std::shared_ptr<const build::Variant> Finalizer;
  std::shared_ptr<DestructorCallbacks> OnRelease;
};

} // namespace weft
