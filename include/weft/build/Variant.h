// Machine code for one kernel: taken from the cache or generated, then loaded into this process.
#pragma once

#include "weft/abi/Launch.h"
#include "weft/build/Module.h"

#include <memory>
#include <string>

namespace weft::abi {
struct CheckTable;
} // namespace weft::abi

namespace weft::build {

/// The code stays loaded for as long as a copy of the pointer to this lives. Copies of one variant that were loaded
/// separately may share their code.
struct Variant {
  abi::KernelEntry Entry = nullptr;
  abi::VariantDescription Description;
  std::shared_ptr<const abi::CheckTable> Checks; ///< Null unless its key has checks.
};

struct VariantOutcome {
  std::shared_ptr<const Variant> Result; ///< Null on failure.
  std::string Log;                       ///< Why it failed.
};

/// Blocks until the variant is loaded. For the program's initializer, give a description that holds only the name
/// abi::InitializerKernel.
VariantOutcome loadVariant(const Module &Program, const abi::KernelDescription &Kernel, const abi::VariantKey &Key);

/// When code was generated, by CLOCK_MONOTONIC. All are 0 if it came from the cache.
struct Generation {
  uint64_t Started = 0;
  uint64_t Ended = 0;
  uint64_t Nanoseconds = 0; ///< Of work. In the background, time for which the compiler did not run is left out.
};

/// A variant that another thread is making. Dropping the last pointer to it cancels work that has not begun.
class PendingVariant {
public:
  virtual ~PendingVariant() = default;

  /// One atomic load. Once this is true, the code only has to be loaded.
  virtual bool ready() const = 0;

  /// Does the work on the calling thread if no other has begun it. Any number of threads may wait.
  virtual const VariantOutcome &wait() = 0;

  /// For a variant that is ready, and that the caller can do without. Gives null for as long as the host keeps the
  /// dynamic linker busy. Only the first call waits.
  virtual const VariantOutcome *waitBriefly() = 0;

  /// For a variant that is ready.
  virtual Generation generation() const = 0;
};

/// Of the compilers that generate pending variants, which take processors from the kernels.
struct GeneratorActivity {
  bool IsBusy = false;
  uint32_t Begun = 0;
};

GeneratorActivity generatorActivity();

/// Looks in the cache alone. Gives a variant that is ready, or null.
std::shared_ptr<PendingVariant> findVariant(const Module &Program, const abi::KernelDescription &Kernel,
                                            const abi::VariantKey &Key);

/// Loads the variants that Weft's own threads are waiting for. A thread of the host's calls this now and then while it
/// waits for them, as it may hold the dynamic linker's lock.
void helpLoading() noexcept;

enum class Urgency : uint8_t {
  Now,        ///< The caller is about to wait for it, and so generates it itself.
  Soon,       ///< A launch is likely to need it. Several are generated in parallel; a cache hit is ready at once.
  Background, ///< It only improves on a variant in use. One is generated at a time, by a compiler of its own.
  Idle,       ///< The same for one that may not even do that. It never holds up one of those.
};

inline bool isAwaited(Urgency When) { return When <= Urgency::Soon; }

std::shared_ptr<PendingVariant> startVariant(std::shared_ptr<const Module> Program, abi::KernelDescription Kernel,
                                             abi::VariantKey Key, Urgency When);

} // namespace weft::build
