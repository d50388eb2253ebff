#include "weft/compiler/spirv/Khronos.h"

#include "Translator.h"

#include <spirv-tools/libspirv.hpp>

#include <sstream>

namespace weft::compiler {
namespace {

/// Indexed by the minor version. The validator has no environment for OpenCL 3.
constexpr spv_target_env Environments[] = {SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2,
                                           SPV_ENV_UNIVERSAL_1_3, SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5,
                                           SPV_ENV_UNIVERSAL_1_6};

std::string validate(std::span<const uint32_t> Words) {
  spvtools::SpirvTools Tools(Environments[Words[1] >> 8 & 0xff]);
  std::string Complaint = "no reason is given";
  Tools.SetMessageConsumer(
      [&](spv_message_level_t, const char *, const spv_position_t &, const char *Message) { Complaint = Message; });
  return Tools.Validate(Words.data(), Words.size()) ? "" : Complaint;
}

std::string disassemble(std::span<const uint32_t> Words) {
  std::string Text;
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
      .Disassemble(Words.data(), Words.size(), &Text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  return Text;
}

llvm::Module *translate(std::span<const uint32_t> Words, llvm::LLVMContext &Context, std::string &Reason) {
  // The translator complains to std::cerr, and counts on a newer C++ runtime that opens it unasked.
  const std::ios_base::Init Streams;
  SPIRV::TranslatorOpts Options;
  Options.enableAllExtensions();
  std::istringstream Input(std::string(reinterpret_cast<const char *>(Words.data()), Words.size_bytes()));
  llvm::Module *Result = nullptr;
  return llvm::readSpirv(Context, Options, Input, Result, Reason) ? Result : nullptr;
}

} // namespace

extern "C" [[gnu::visibility("default")]] const KhronosTools WeftKhronosTools{validate, disassemble, translate};

} // namespace weft::compiler
