#pragma once

#include "Case.h"
#include "reference/Machine.h"
#include "weft/abi/Program.h"
#include "weft/abi/Variant.h"

#include <deque>
#include <memory>

namespace llvm::orc {
class JITDylib;
} // namespace llvm::orc

namespace weft::differential {

/// A case's kernel for one work-item, as lowering leaves it, compiled without optimisation.
class ScalarKernel {
public:
  struct Variable {
    std::string Name;
    char *Address = nullptr;
    uint64_t Size = 0;
    bool IsLocal = false;
  };

  /// Throws UndefinedCase with the build log if the source does not compile.
  ScalarKernel(const Case &C, abi::InstructionSet Instructions);
  ScalarKernel(const ScalarKernel &) = delete;
  ~ScalarKernel();

  const abi::KernelDescription &description() const { return Description; }
  uint32_t subGroupSize() const {
    return Description.RequiredSubGroupSize ? Description.RequiredSubGroupSize : abi::DefaultSubGroupSize;
  }
  bool flushesDenormals() const { return Flushes; }
  /// Takes the argument block, in which a `local` argument is an address.
  WorkItemEntry entry() const { return Entry; }
  /// The `local` variables and constant tables.
  const std::vector<Variable> &variables() const { return Variables; }

private:
  abi::KernelDescription Description;
  std::deque<Intrinsic> Calls;
  std::vector<Variable> Variables;
  llvm::orc::JITDylib *Library = nullptr;
  WorkItemEntry Entry = nullptr;
  bool Flushes = false;
};

} // namespace weft::differential
