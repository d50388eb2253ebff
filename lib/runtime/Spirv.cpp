#include "weft/runtime/Spirv.h"

#include "weft/build/Installation.h"
#include "weft/device/Profile.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <unistd.h>

namespace weft {
namespace {

constexpr uint32_t Magic = 0x07230203;
constexpr size_t HeaderWords = 5;

enum Opcode : uint16_t {
  TypeBool = 20,
  TypeInt = 21,
  TypeFloat = 22,
  SpecConstantTrue = 48,
  SpecConstant = 50,
  Decorate = 71,
};
constexpr uint32_t SpecIdDecoration = 1;

/// Calls Visit(Opcode, Operands) for each instruction of a module in either byte order. False if it is malformed.
template <class Visitor> bool forEachInstruction(std::string_view Module, Visitor Visit) {
  if (Module.size() % sizeof(uint32_t) != 0 || Module.size() <= HeaderWords * sizeof(uint32_t))
    return false;
  std::vector<uint32_t> Words(Module.size() / sizeof(uint32_t));
  std::memcpy(Words.data(), Module.data(), Module.size());
  if (Words[0] != Magic)
    for (uint32_t &Word : Words)
      Word = __builtin_bswap32(Word);
  if (Words[0] != Magic)
    return false;
  for (std::span<const uint32_t> Rest = std::span(Words).subspan(HeaderWords); !Rest.empty();) {
    const size_t Length = Rest[0] >> 16;
    if (Length == 0 || Length > Rest.size())
      return false;
    Visit(static_cast<uint16_t>(Rest[0]), Rest.subspan(1, Length - 1));
    Rest = Rest.subspan(Length);
  }
  return true;
}

SpirvSupport readSupport() {
  SpirvSupport Support;
  if (!device::profile().has("cl_khr_il_program") || access(build::privateFile("llvm-spirv").c_str(), X_OK) != 0)
    return Support;
  const std::unique_ptr<FILE, int (*)(FILE *)> File(std::fopen(build::privateFile("llvm-spirv.support").c_str(), "re"),
                                                    std::fclose);
  for (std::array<char, 128> Key{}, Value{}; File && std::fscanf(File.get(), "%127s %127s", Key.data(), Value.data()) == 2;) {
    const std::string_view Kind = Key.data();
    char *Rest = nullptr;
    const cl_uint Number = std::strtoul(Value.data(), &Rest, 10);
    if (Kind == "version" && *Rest == '.')
      Support.Versions.push_back(CL_MAKE_VERSION(Number, std::strtoul(Rest + 1, nullptr, 10), 0));
    else if (Kind == "instructions")
      Support.InstructionSets.emplace_back(Value.data());
    else if (Kind == "extension")
      Support.Extensions.emplace_back(Value.data());
    else if (Kind == "capability")
      Support.Capabilities.push_back(Number);
  }
  return Support;
}

} // namespace

bool SpirvSupport::backs(std::string_view OpenClExtension) const {
  constexpr std::pair<std::string_view, std::string_view> Needs[] = {
      {"cl_khr_il_program", ""},
      {"cl_khr_spirv_queries", ""},
      {"cl_khr_spirv_linkonce_odr", "SPV_KHR_linkonce_odr"},
      {"cl_khr_spirv_no_integer_wrap_decoration", "SPV_KHR_no_integer_wrap_decoration"},
      {"cl_intel_spirv_subgroups", "SPV_INTEL_subgroups"},
  };
  for (const auto &[Name, Needed] : Needs)
    if (Name == OpenClExtension)
      return Needed.empty() ? !Versions.empty() : std::ranges::find(Extensions, Needed) != Extensions.end();
  return true;
}

const SpirvSupport &spirvSupport() {
  static const auto *const Support = new SpirvSupport(readSupport());
  return *Support;
}

bool looksLikeSpirv(std::string_view Module) {
  return forEachInstruction(Module, [](uint16_t, std::span<const uint32_t>) {});
}

std::optional<size_t> specializationConstantSize(std::string_view Module, uint32_t Id) {
  // Decorations come before types, and types before constants.
  std::set<uint32_t> Decorated;
  std::map<uint32_t, size_t> TypeBytes;
  std::optional<size_t> Size;
  forEachInstruction(Module, [&](uint16_t Code, std::span<const uint32_t> Operands) {
    if (Code == Decorate && Operands.size() == 3 && Operands[1] == SpecIdDecoration && Operands[2] == Id)
      Decorated.insert(Operands[0]);
    else if (Code == TypeBool && !Operands.empty())
      TypeBytes[Operands[0]] = 1;
    else if ((Code == TypeInt || Code == TypeFloat) && Operands.size() >= 2)
      TypeBytes[Operands[0]] = Operands[1] / 8;
    else if (Code >= SpecConstantTrue && Code <= SpecConstant && Operands.size() >= 2 && Decorated.contains(Operands[1]))
      Size = TypeBytes[Operands[0]];
  });
  return Size;
}

} // namespace weft
