#pragma once

#include "weft/abi/Requests.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace llvm {
class Function;
} // namespace llvm

namespace weft::compiler {

class Job;

struct BuiltEntry {
  abi::VariantDescription Description;
  /// The chosen schedule differs in what has been done already. The kernel must be lowered and built anew with
  /// Description.Chosen as the one that is wanted.
  bool MustStartOver = false;
};

/// Replaces a lowered kernel by the entry point that runs its groups in vectors. Appends to Log what the request asks
/// to see.
llvm::Expected<BuiltEntry> buildEntry(llvm::Function &Kernel, Job &Work, std::string &Log);

/// Runs only these passes, in this order.
llvm::Expected<BuiltEntry> runPasses(llvm::ArrayRef<std::string> Names, llvm::Function &Kernel, Job &Work,
                                     std::string &Log);

/// A line for each pass, in the pipeline's order.
std::string describePasses();

} // namespace weft::compiler
