#include "weft/abi/SpirV.h"

#include <spirv/unified1/spirv.hpp>

#include <cstring>
#include <map>

namespace weft::abi {
namespace {

class Scanner {
public:
  explicit Scanner(SpirVModule &Module) : Module(Module) {}

  void visit(std::span<const uint32_t> Instruction) {
    const auto Word = [&](size_t Index) { return Index < Instruction.size() ? Instruction[Index] : 0; };
    switch (Word(0) & spv::OpCodeMask) {
    case spv::OpCapability: return Module.Capabilities.push_back(Word(1));
    case spv::OpMemoryModel:
      Module.AddressingModel = Word(1);
      Module.MemoryModel = Word(2);
      return;
    case spv::OpDecorate:
      if (Word(2) == spv::DecorationSpecId)
        ConstantIds[Word(1)] = Word(3);
      return;
    case spv::OpTypeBool: TypeBytes[Word(1)] = 1; return;
    case spv::OpTypeInt:
    case spv::OpTypeFloat: TypeBytes[Word(1)] = Word(2) / 8; return;
    case spv::OpSpecConstant:
    case spv::OpSpecConstantTrue:
    case spv::OpSpecConstantFalse:
      if (const auto Id = ConstantIds.find(Word(2)); Id != ConstantIds.end())
        Module.Constants.push_back(
            {Id->second, TypeBytes[Word(1)], static_cast<size_t>(Instruction.data() - Module.Words.data())});
      return;
    default: return;
    }
  }

private:
  SpirVModule &Module;
  std::map<uint32_t, uint32_t> ConstantIds;
  std::map<uint32_t, uint32_t> TypeBytes;
};

} // namespace

std::optional<SpirVModule> SpirVModule::read(std::string_view Bytes) {
  if (Bytes.size() % sizeof(uint32_t) != 0 || Bytes.size() <= HeaderWords * sizeof(uint32_t))
    return std::nullopt;
  SpirVModule Module;
  Module.Words.resize(Bytes.size() / sizeof(uint32_t));
  std::memcpy(Module.Words.data(), Bytes.data(), Bytes.size());
  if (Module.Words[0] != spv::MagicNumber)
    for (uint32_t &Word : Module.Words)
      Word = __builtin_bswap32(Word);
  if (Module.Words[0] != spv::MagicNumber)
    return std::nullopt;

  Scanner Instructions(Module);
  for (auto Rest = std::span(Module.Words).subspan(HeaderWords); !Rest.empty();) {
    const size_t Length = Rest[0] >> spv::WordCountShift;
    if (Length == 0 || Length > Rest.size())
      return std::nullopt;
    Instructions.visit(Rest.first(Length));
    Rest = Rest.subspan(Length);
  }
  return Module;
}

} // namespace weft::abi
