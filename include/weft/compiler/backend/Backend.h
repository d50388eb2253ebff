#pragma once

#include <llvm/Support/Error.h>

#include <cstdint>
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace weft::compiler {

class Target;

struct MachineCode {
  std::string SharedObject;
  uint64_t StackBytes = 0; ///< See abi::VariantDescription.
};

/// Generates machine code and links it, in memory, into a shared object that needs only the C library and SLEEF.
///
/// Requires: the target has adopted the module. No IR optimisation runs here.
llvm::Expected<MachineCode> emitSharedObject(llvm::Module &M, const Target &Cpu);

/// The same machine code, as text.
std::string emitAssembly(llvm::Module &M, const Target &Cpu);

} // namespace weft::compiler
