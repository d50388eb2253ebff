#include "SpirVHints.h"

#include "weft/abi/SpirV.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <spirv/unified1/OpenCL.std.h>
#include <spirv/unified1/spirv.hpp>

#include <set>

using namespace llvm;

namespace weft::compiler {
namespace {

/// An extension, with the numbers that its specification assigns. Debian's headers lack most of them.
struct Hint {
  StringRef Extension;
  uint32_t Capability;
  uint32_t FirstDecoration;
  uint32_t LastDecoration;
  bool NamesForHost = false; ///< Its first decoration is HostAccessINTEL.
};

constexpr Hint Hints[] = {{"", spv::CapabilityUniformDecoration, spv::DecorationUniform, spv::DecorationUniformId},
                          {"SPV_INTEL_memory_access_aliasing", 5910, 5914, 5915},
                          {"SPV_INTEL_global_variable_decorations", 6146, 6147, 6149, true},
                          {"SPV_INTEL_fp_max_error", 6169, 6170, 6170},
                          {"SPV_INTEL_global_variable_host_access", 6187, 6188, 6188, true},
                          {"SPV_INTEL_global_variable_fpga_decorations", 6189, 6190, 6191},
                          {"SPV_INTEL_cache_controls", 6441, 6442, 6443}};

/// One instruction, which may be malformed: what lies past its end reads as zero.
struct Instruction {
  spv::Op opcode() const { return static_cast<spv::Op>(Words[0] & spv::OpCodeMask); }
  uint32_t operator[](size_t Index) const { return Index < Words.size() ? Words[Index] : 0; }
  StringRef textAt(size_t Index) const {
    const auto Rest = Words.drop_front(std::min(Index, Words.size()));
    return StringRef(reinterpret_cast<const char *>(Rest.data()), Rest.size() * sizeof(uint32_t)).split('\0').first;
  }

  MutableArrayRef<uint32_t> Words;
};

/// Keeps the instructions for which Keep gives true. It may give them other words.
void filter(std::vector<uint32_t> &Words, function_ref<bool(Instruction &)> Keep) {
  std::vector<uint32_t> Kept(Words.begin(), Words.begin() + abi::SpirVModule::HeaderWords);
  for (auto Rest = MutableArrayRef(Words).drop_front(Kept.size()); !Rest.empty();) {
    Instruction Next{Rest.take_front(Rest[0] >> spv::WordCountShift)};
    Rest = Rest.drop_front(Next.Words.size());
    if (!Keep(Next))
      continue;
    Kept.push_back(Next.Words.size() << spv::WordCountShift | Next.opcode());
    append_range(Kept, Next.Words.drop_front());
  }
  Words = std::move(Kept);
}

/// The lists of scopes are the last operands of a load or store.
void dropAliasOperands(Instruction &Access, size_t MaskIndex) {
  const uint32_t AliasBits = spv::MemoryAccessAliasScopeINTELMaskMask | spv::MemoryAccessNoAliasINTELMaskMask;
  const size_t Lists = popcount(Access[MaskIndex] & AliasBits);
  if (Lists == 0 || MaskIndex + Lists >= Access.Words.size())
    return;
  Access.Words[MaskIndex] &= ~AliasBits;
  Access.Words = Access.Words.drop_back(Lists);
}

} // namespace

bool isHintCapability(uint32_t Capability) {
  return any_of(Hints, [&](const Hint &H) { return H.Capability == Capability; });
}

HostNames dropHints(std::vector<uint32_t> &Words) {
  std::map<uint32_t, std::string> Symbols;
  std::map<uint32_t, std::string> ForHost;
  const auto KeepDecoration = [&](const Instruction &I) {
    if (I[2] == spv::DecorationLinkageAttributes)
      Symbols[I[1]] = I.textAt(3);
    const auto *Owner =
        find_if(Hints, [&](const Hint &H) { return I[2] >= H.FirstDecoration && I[2] <= H.LastDecoration; });
    if (Owner != std::end(Hints) && Owner->NamesForHost && I[2] == Owner->FirstDecoration)
      ForHost[I[1]] = I.textAt(4);
    return Owner == std::end(Hints);
  };
  filter(Words, [&](Instruction &I) {
    switch (I.opcode()) {
    case spv::OpCapability: return !isHintCapability(I[1]);
    case spv::OpExtension: return none_of(Hints, [&](const Hint &H) { return H.Extension == I.textAt(1); });
    case spv::OpName: Symbols[I[1]] = I.textAt(2); return true;
    case spv::OpDecorate:
    case spv::OpDecorateId: return KeepDecoration(I);
    case spv::OpAliasDomainDeclINTEL:
    case spv::OpAliasScopeDeclINTEL:
    case spv::OpAliasScopeListDeclINTEL: return false;
    case spv::OpLoad: dropAliasOperands(I, 4); return true;
    case spv::OpStore: dropAliasOperands(I, 3); return true;
    default: return true;
    }
  });
  HostNames Names;
  for (auto &[Id, Name] : ForHost)
    Names[Symbols[Id]] = std::move(Name);
  return Names;
}

bool dropDebugInfo(std::vector<uint32_t> &Words) {
  std::set<uint32_t> Sets;
  filter(Words, [&](const Instruction &I) {
    if (I.opcode() == spv::OpExtInstImport && I.textAt(2).contains_insensitive("debug"))
      return !Sets.insert(I[1]).second;
    return I.opcode() != spv::OpExtInst || !Sets.contains(I[3]);
  });
  return !Sets.empty();
}

std::vector<std::string> finalizerNames(std::vector<uint32_t> &Words) {
  std::map<uint32_t, std::string> EntryPoints;
  std::vector<std::string> Names;
  filter(Words, [&](Instruction &I) {
    if (I.opcode() == spv::OpEntryPoint)
      EntryPoints[I[2]] = I.textAt(3);
    if (I.opcode() == spv::OpExecutionMode && I[2] == spv::ExecutionModeFinalizer)
      Names.push_back(EntryPoints[I[1]]);
    return true;
  });
  return Names;
}

void listVariablesInEntryPoints(std::vector<uint32_t> &Words) {
  constexpr uint32_t Version14 = 0x10400, MostWords = 0xffff;
  std::vector<uint32_t> Variables, Longer;
  filter(Words, [&](const Instruction &I) {
    if (I.opcode() == spv::OpVariable &&
        (Words[1] >= Version14 ? I[3] != spv::StorageClassFunction : I[3] == spv::StorageClassInput))
      Variables.push_back(I[2]);
    return true;
  });
  filter(Words, [&](Instruction &I) {
    const size_t ListStart = 4 + I.textAt(3).size() / sizeof(uint32_t);
    if (I.opcode() == spv::OpEntryPoint && ListStart + Variables.size() <= MostWords) {
      Longer = I.Words.take_front(ListStart).vec();
      append_range(Longer, Variables);
      I.Words = Longer;
    }
    return true;
  });
}

void hideFromValidator(std::vector<uint32_t> &Words) {
  std::set<uint32_t> Sets;
  filter(Words, [&](Instruction &I) {
    if (I.opcode() == spv::OpExtInstImport && I.textAt(2) == "OpenCL.std")
      Sets.insert(I[1]);
    if (I.opcode() == spv::OpCapability)
      return I[1] != spv::CapabilityShaderClockKHR;
    if ((I.opcode() == spv::OpExtInst && Sets.contains(I[3]) && I[4] == OpenCLLIB::Printf) ||
        (I.opcode() == spv::OpReadClockKHR && I.Words.size() > 3)) {
      I.Words = I.Words.take_front(3);
      I.Words[0] = spv::OpUndef;
    }
    return true;
  });
}

} // namespace weft::compiler
