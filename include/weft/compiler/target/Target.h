#pragma once

#include "weft/abi/Variant.h"

#include <llvm/ADT/StringRef.h>

#include <memory>
#include <optional>
#include <string>

namespace llvm {
class Function;
class Module;
class TargetMachine;
} // namespace llvm

namespace weft::compiler {

/// All that the compiler knows about a CPU.
class Target {
public:
  /// Which of the instructions that LLVM calls legal are also cheap.
  struct Costs {
    unsigned RegisterBits;
    unsigned Registers;
    unsigned NarrowestMaskedElementBits; ///< Of masked loads and stores; above 64 where there are none.
    bool FastMaskedStore;
    bool FastGather;
    bool FastScatter;
    bool HasMaskRegisters;
    bool HasVariablePermute;
  };

  /// The instance lives as long as the process, since a TargetMachine is slow to make.
  static const Target &get(const abi::CodeOptions &Options);
  ~Target();

  llvm::TargetMachine &machine() const { return *Machine; }
  const Costs &costs() const { return Table; }

  /// Gives the module this target's triple and data layout, and its functions this target's attributes.
  void adopt(llvm::Module &M) const;

  /// Gives Wrapper a body that passes its arguments to Callee, with the thread's flushing of denormals switched off.
  static void callKeepingDenormals(llvm::Function &Wrapper, llvm::Function &Callee);

  struct VectorFunction {
    std::string Symbol;
    unsigned Lanes;
  };

  /// What computes one register of a `weft.sleef.*` or `weft.estimate.*` intrinsic; nothing for other names.
  std::optional<VectorFunction> vectorFunction(llvm::StringRef Intrinsic, unsigned ElementBits) const;

private:
  Target(abi::InstructionSet Instructions, abi::Processor Tuning);

  abi::InstructionSet Instructions;
  abi::Processor Tuning;
  Costs Table;
  std::unique_ptr<llvm::TargetMachine> Machine;
};

} // namespace weft::compiler
