#include "weft/compiler/restructure/Restructure.h"

#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/ShapeAnalysis.h"
#include "weft/compiler/vectorizer/Address.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/Instructions.h>

#include <map>

using namespace llvm;

namespace weft::compiler {
namespace {

/// What a block knows of one object: the values at constant offsets from sums of indices.
class Contents {
public:
  using Terms = std::map<Value *, uint32_t>;

  Value *&at(const Terms &Index, uint32_t Offset) { return Known[Index][Offset]; }

  void forgetWhatMayMeet(const Terms &Index, uint32_t Offset, uint32_t Bytes, const DataLayout &Layout) {
    std::erase_if(Known, [&](const auto &Each) { return Each.first != Index; });
    std::erase_if(Known[Index], [&](const auto &Each) {
      return Each.first - Offset < Bytes || Offset - Each.first < Layout.getTypeStoreSize(Each.second->getType());
    });
  }

private:
  std::map<Terms, std::map<uint32_t, Value *>> Known;
};

void reuseIn(BasicBlock &Block, const ShapeAnalysis &Shapes, unsigned Width) {
  const DataLayout &Layout = Block.getDataLayout();
  std::map<Value *, Contents> Objects;
  for (Instruction &I : Block) {
    const bool IsSimple = isa<LoadInst, StoreInst>(I) && !I.isVolatile() && !I.isAtomic();
    const std::optional<Address> Place =
        IsSimple ? std::optional(Address(getLoadStorePointerOperand(&I), Shapes, Width, Layout)) : std::nullopt;
    if (!Place || !Place->IsShort) {
      if (I.mayWriteToMemory())
        Objects.clear();
      continue;
    }
    Contents::Terms Index;
    for (const Address::Term &Each : Place->Terms)
      Index[Each.Leaf] += Each.Factor * Place->Unit;
    const uint32_t Offset = Place->Bias * Place->Unit + Place->Offset;
    if (isa<StoreInst>(I)) {
      std::erase_if(Objects, [&](const auto &Each) {
        return Each.first != Place->Root && (!isIdentifiedObject(Each.first) || !isIdentifiedObject(Place->Root));
      });
      Objects[Place->Root].forgetWhatMayMeet(Index, Offset, Layout.getTypeStoreSize(getLoadStoreType(&I)), Layout);
    }
    Value *&Known = Objects[Place->Root].at(Index, Offset);
    if (Known && Known->getType() == I.getType())
      I.replaceAllUsesWith(Known);
    else
      Known = isa<StoreInst>(I) ? I.getOperand(0) : &I;
  }
}

} // namespace

void reuseLoads(Function &F, const Packing &Lanes) {
  const Structure Graph(F);
  const ShapeAnalysis Shapes(Graph, Lanes);
  for (BasicBlock *Block : Graph.Order)
    reuseIn(*Block, Shapes, Lanes.Width);
}

} // namespace weft::compiler
