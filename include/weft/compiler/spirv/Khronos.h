// Khronos's validator and translator. They exist only as shared libraries, which would slow each start of weftc. So
// they lie behind a library of Weft's, abi::SpirVLibrary, that is loaded for the first SPIR-V module.
#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace weft::compiler {

struct KhronosTools {
  static constexpr char Symbol[] = "WeftKhronosTools";

  /// The reason why a module of SPIR-V 1.0 to 1.6 is not valid, or nothing.
  std::string (*Validate)(std::span<const uint32_t> Words);
  /// Without the header. Empty on failure.
  std::string (*Disassemble)(std::span<const uint32_t> Words);
  /// Gives null and a reason, or ends the process with one on standard error, for a module that it cannot take.
  llvm::Module *(*Translate)(std::span<const uint32_t> Words, llvm::LLVMContext &Context, std::string &Reason);
};

} // namespace weft::compiler
