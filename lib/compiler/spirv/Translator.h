// The binary interface of libLLVMSPIRVLib.so.22.1, as far as Weft uses it. The library's package has no header.
#pragma once

#include <array>
#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

// NOLINTNEXTLINE(readability-identifier-naming): the library's symbols have this name.
namespace SPIRV {

/// The library copies all of this. What has no name here matters only for writing SPIR-V, or is off.
struct [[gnu::visibility("default")]] TranslatorOpts {
  enum class Builtins : uint32_t { OpenCl12, OpenCl20 };

  void enableAllExtensions();

  uint32_t NewestVersion = 0x00010600;
  std::map<uint32_t, std::optional<bool>> Extensions;
  bool PromotesVariables = false;
  bool NamesArguments = true;
  std::unordered_map<uint32_t, uint64_t> Specializations;
  uint32_t InstructionSet = 0;
  Builtins Spelling = Builtins::OpenCl20;
  uint32_t Contraction = 0;
  std::optional<std::array<uint64_t, 10>> UnknownIntrinsics;
  bool ExtraDebugExpressions = false;
  uint32_t DebugInstructionSet = 1;
  std::array<bool, 4> Switches{};
  std::array<std::optional<uint32_t>, 4> VariantNumbers;
  std::array<std::vector<uint32_t>, 2> VariantLists;
  std::string VariantFile;
  std::array<uint32_t, 3> Rest{};
};

} // namespace SPIRV

namespace llvm {

[[gnu::visibility("default")]] bool readSpirv(LLVMContext &Context, const SPIRV::TranslatorOpts &Options,
                                              std::istream &Input, Module *&Result, std::string &Reason);

} // namespace llvm
