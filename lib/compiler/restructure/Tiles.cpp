#include "weft/compiler/restructure/Restructure.h"

#include "Panels.h"
#include "weft/compiler/ir/Dependence.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/ShapeAnalysis.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Each row's copy of an instruction follows the last row's, so that loads stay ahead of stores.
void copyForRows(Function &Kernel, unsigned Across, unsigned Rows) {
  const Dependence Ids(Kernel);
  DenseMap<Value *, SmallVector<Value *, 8>> Copies;
  SmallVector<Instruction *> Originals;
  for (Instruction &I : instructions(Kernel))
    if ((Ids(&I) >> Across & 1) != 0)
      Originals.push_back(&I);
  IRBuilder<> B(&Kernel.getEntryBlock(), Kernel.getEntryBlock().begin());
  Argument *Id = parameter(Kernel, Query::GlobalId, Across);
  for (unsigned Row = 1; Row < Rows; ++Row)
    Copies[Id].push_back(B.CreateAdd(Id, B.getInt32(Row), "", true, true));
  for (Instruction *I : Originals)
    for (Instruction *Last = I; Copies[I].size() + 1 < Rows; Last = Last->getNextNode()) {
      Instruction *Copy = I->clone();
      Copy->insertAfter(Last);
      Copies[I].push_back(Copy);
    }
  for (Instruction *I : Originals)
    for (const auto [Row, Copy] : enumerate(Copies[I]))
      for (Use &Operand : cast<Instruction>(Copy)->operands())
        if (const auto Found = Copies.find(Operand); Found != Copies.end())
          Operand = Found->second[Row];
}

} // namespace

bool mayTile(Function &Kernel, unsigned Across) {
  if (!asks(Kernel, Query::GlobalId, Across) || !mayHaveBorder(Kernel))
    return false;
  const Dependence Ids(Kernel);
  const auto Parts = [&](Instruction &I) {
    return (I.isTerminator() && (Ids(&I) >> Across & 1) != 0) || I.isVolatile() || isa<FenceInst>(I);
  };
  return none_of(instructions(Kernel), Parts) && count_if(instructions(Kernel), readsConstantMemory) != 0;
}

void tile(Function &Kernel, const Packing &Lanes, bool Packs, Pieces &Parts, Passes &Run, Job &Work) {
  copyForRows(Kernel, Parts.Across, Parts.RegisterRows);
  reuseLoads(Kernel, Lanes);
  Run.tidy(Kernel);
  if (Packs)
    packPanels(Kernel, Lanes, Parts, Run, Work);
  Run.normalize(Kernel);
}

} // namespace weft::compiler
