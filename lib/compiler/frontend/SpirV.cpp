#include "SpirV.h"

#include "SpirVHints.h"
#include "TranslatedModule.h"
#include "weft/abi/SpirV.h"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp>

#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using weft::abi::SpirVModule;

namespace weft::compiler {
namespace {

/// Indexed by the minor version. Debian's SPIRV-Tools has no environment for OpenCL 3.0. Versions that the device does
/// not report are still tried, since compilers choose them without asking.
constexpr spv_target_env Environments[] = {SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2,
                                           SPV_ENV_UNIVERSAL_1_3, SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5,
                                           SPV_ENV_UNIVERSAL_1_6};

void specialize(SpirVModule &Module, const abi::SpecializationConstant &Given) {
  for (const SpirVModule::Constant &Target : Module.Constants) {
    if (Target.Id != Given.Id || Target.Bytes != Given.Bytes.size())
      continue;
    uint32_t &First = Module.Words[Target.Position];
    const size_t Length = First >> spv::WordCountShift;
    if ((First & spv::OpCodeMask) != spv::OpSpecConstant) {
      First = Length << spv::WordCountShift | (Given.Bytes[0] ? spv::OpSpecConstantTrue : spv::OpSpecConstantFalse);
    } else if (constexpr size_t Value = 3; Length == Value + divideCeil(Target.Bytes, sizeof(uint32_t))) {
      Module.Words[Target.Position + Length - 1] = 0;
      std::memcpy(&Module.Words[Target.Position + Value], Given.Bytes.data(), Target.Bytes);
    }
  }
}

std::string capabilityName(const SpirVModule &Module, uint32_t Capability) {
  std::vector<uint32_t> Words(Module.Words.begin(), Module.Words.begin() + SpirVModule::HeaderWords);
  append_values(Words, 2U << spv::WordCountShift | spv::OpCapability, Capability);
  std::string Text;
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(Words, &Text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER))
    return std::to_string(Capability);
  return StringRef(Text).trim().split(' ').second.str();
}

/// What the universal environment does not check.
Error checkEnvironment(const SpirVModule &Module, ArrayRef<std::string> Features) {
  std::vector<uint32_t> Supported = abi::spirVSupport(Features).Capabilities;
  if (Supported.empty())
    return createStringError("this device takes no SPIR-V: Weft's package with the translator is not installed");
  // Not reported, since its extension has been renamed and the translator knows only the old name.
  Supported.push_back(spv::CapabilityLongConstantCompositeINTEL);
  for (const uint32_t Capability : Module.Capabilities)
    if (!is_contained(Supported, Capability) && !isHintCapability(Capability))
      return createStringError("the SPIR-V module needs the capability " + capabilityName(Module, Capability) +
                               ", which this device does not support");
  if (Module.AddressingModel != spv::AddressingModelPhysical64 || Module.MemoryModel != spv::MemoryModelOpenCL)
    return createStringError("the SPIR-V module must have the addressing model Physical64 and the memory model OpenCL");
  return Error::success();
}

Error validate(std::vector<uint32_t> Words) {
  const uint32_t Major = Words[1] >> 16, Minor = Words[1] >> 8 & 0xff;
  if (Major != 1 || Minor >= std::size(Environments))
    return createStringError("SPIR-V " + Twine(Major) + "." + Twine(Minor) + " is not supported");
  spvtools::SpirvTools Tools(Environments[Minor]);
  std::string Complaint;
  Tools.SetMessageConsumer([&](spv_message_level_t, const char *, const spv_position_t &, const char *Message) {
    Complaint = StringRef(Message).trim();
  });
  // Compilers' debugging information is often not quite valid, which is no reason to refuse the program.
  dropDebugInfo(Words);
  hideFromValidator(Words);
  // DPC++ leaves variables out of its entry points' lists. Nothing reads those, and they are checked after all else.
  if (Tools.Validate(Words) || Complaint.starts_with("Interface variable id"))
    return Error::success();
  return createStringError("the SPIR-V module is not valid: " + Complaint);
}

/// A file that has no place on any disk, which may be full or read-only.
class MemoryFile {
public:
  MemoryFile() = default;
  MemoryFile(const MemoryFile &) = delete;
  ~MemoryFile() { close(Descriptor); }

  std::string path() const { return "/proc/self/fd/" + std::to_string(Descriptor); }
  void write(StringRef Bytes) const { raw_fd_ostream(Descriptor, /*shouldClose=*/false) << Bytes; }
  std::string read() const {
    const auto Buffer = MemoryBuffer::getFile(path());
    return Buffer ? (*Buffer)->getBuffer().str() : "";
  }

private:
  int Descriptor = memfd_create("weft-spirv", 0);
};

Expected<std::string> runTranslator(ArrayRef<uint32_t> Words) {
  SmallString<128> Translator(sys::path::parent_path(sys::fs::getMainExecutable(nullptr, nullptr)));
  sys::path::append(Translator, abi::SpirVTranslator);
  const MemoryFile Input, Output, Messages;
  Input.write({reinterpret_cast<const char *>(Words.data()), Words.size() * sizeof(uint32_t)});
  std::string Failure;
  const int Status = sys::ExecuteAndWait(
      Translator,
      {Translator, "-r", "--spirv-target-env=CL2.0", "--spirv-gen-kernel-arg-name-md", Input.path(), "-o", "-"},
      std::nullopt, {"", Output.path(), Messages.path()}, 0, 0, &Failure);
  if (Status == 0)
    return Output.read();
  // After its reason comes a stack dump.
  const std::string Said = Messages.read();
  return createStringError("the SPIR-V translator cannot take this module: " +
                           (Said.empty() ? StringRef(Failure) : StringRef(Said).split("PLEASE submit").first.trim()));
}

} // namespace

Expected<std::unique_ptr<Module>> translateSpirV(const abi::CompileRequest &Request, LLVMContext &Context) {
  std::optional<SpirVModule> Input = SpirVModule::read(Request.Source.Text);
  if (!Input)
    return createStringError("this is not a SPIR-V module, or it is cut short");
  if (Error Fault = checkEnvironment(*Input, Request.Features))
    return Fault;
  for (const abi::SpecializationConstant &Given : Request.Constants)
    specialize(*Input, Given);
  const HostNames Names = dropHints(Input->Words);
  if (Error Fault = validate(Input->Words))
    return Fault;

  Expected<std::string> Bitcode = runTranslator(Input->Words);
  if (!Bitcode && dropDebugInfo(Input->Words)) {
    consumeError(Bitcode.takeError());
    Bitcode = runTranslator(Input->Words);
  }
  if (!Bitcode)
    return Bitcode.takeError();
  Expected<std::unique_ptr<Module>> M = parseBitcodeFile({*Bitcode, "module.spv"}, Context);
  if (!M)
    return M.takeError();
  constexpr int DefaultPriority = 65535;
  for (const std::string &Name : finalizerNames(Input->Words))
    if (Function *Finalizer = (*M)->getFunction(Name))
      appendToGlobalDtors(**M, Finalizer, DefaultPriority);
  if (Error Fault = adaptTranslatedModule(**M, Names))
    return Fault;
  return M;
}

} // namespace weft::compiler
