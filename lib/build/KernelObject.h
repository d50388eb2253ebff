// A variant's machine code before it is loaded. Fetching never enters the dynamic linker, so another thread may do it
// for one that holds the linker's lock, as a library's constructor does.
#pragma once

#include "weft/build/Variant.h"

#include <optional>

namespace weft::build {

struct KernelObject {
  std::string SharedObject; ///< Empty on failure.
  std::string Path;         ///< Of a file that starts with the same bytes, or empty.
  abi::VariantDescription Description;
  std::string Log; ///< Why it failed.
};

std::optional<KernelObject> findKernelObject(const Module &Program, const abi::KernelDescription &Kernel,
                                             const abi::VariantKey &Key);

/// Asks the compiler, and stores the result in the cache.
KernelObject generateKernelObject(const Module &Program, const abi::KernelDescription &Kernel,
                                  const abi::VariantKey &Key, Urgency When);

/// Loads the file, where debuggers and profilers find it too, or failing that a copy in memory. It enters the
/// dynamic linker, so only Loading calls it.
VariantOutcome loadKernelObject(const KernelObject &Object);

} // namespace weft::build
