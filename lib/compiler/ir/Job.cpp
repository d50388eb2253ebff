#include "weft/compiler/ir/Job.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instruction.h>

using namespace llvm;

namespace weft::compiler {

Job::Job(const abi::GenerateRequest &Request)
    : Request(Request), Key(Request.Key), Cpu(Target::get(Request.Options)), Costs(Cpu.costs()) {
  for (StringRef Name : split(Request.Options.DisabledRules, ','))
    for (size_t Index = 0; Index < RuleNames.size(); ++Index)
      if (Name.trim() == StringRef(RuleNames[Index]))
        Disabled.set(Index);
  if (!allows(Rule::CpuCosts)) {
    Costs = Target::get({.Instructions = abi::InstructionSet::Avx512}).costs();
    Costs.RegisterBits = Cpu.costs().RegisterBits;
  }
}

void Job::remark(const Twine &Text) {
  if (Request.Explain)
    Summary += (Request.Kernel.Name + ": " + Text + "\n").str();
}

void Job::remark(const Instruction &At, const Twine &Text) {
  if (const DILocation *Place = At.getDebugLoc(); Request.Explain && Place)
    Remarks.emplace(Place->getFilename().str(), Place->getLine(), Place->getColumn(), Text.str());
}

std::string Job::explanation() const {
  std::string Text = Summary;
  for (const auto &[File, Line, Column, Remark] : Remarks)
    Text += (File + ":" + Twine(Line) + ":" + Twine(Column) + ": " + Remark + "\n").str();
  return Text;
}

} // namespace weft::compiler
