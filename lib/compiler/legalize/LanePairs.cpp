#include "weft/compiler/legalize/Legalize.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

/// The code generator would take the halves out one by one again, if it could see where the pair came from.
Value *hidden(IRBuilder<> &B, Value *Pair) {
  Type *Ty = Pair->getType();
  return B.CreateCall(InlineAsm::get(FunctionType::get(Ty, Ty, false), "", "=r,0", /*hasSideEffects=*/false), Pair);
}

void replaceByHalf(IRBuilder<> &B, Instruction &Index, Value *Pair, bool IsUpper) {
  Index.replaceAllUsesWith(B.CreateTrunc(IsUpper ? B.CreateLShr(Pair, 32) : Pair, Index.getType()));
  Index.eraseFromParent();
}

} // namespace

void extractIndicesInPairs(Function &F) {
  for (BasicBlock &Block : F) {
    DenseMap<std::pair<Value *, uint64_t>, Instruction *> Single;
    for (Instruction &I : make_early_inc_range(Block)) {
      Value *Vector = nullptr;
      uint64_t Lane = 0;
      if (!match(&I, m_ExtractElt(m_Value(Vector), m_ConstantInt(Lane))) || !I.getType()->isIntegerTy(32) ||
          none_of(I.users(), IsaPred<SExtInst, ZExtInst>))
        continue;
      const unsigned Lanes = cast<FixedVectorType>(Vector->getType())->getNumElements();
      Instruction *Earlier = std::exchange(Single[{Vector, Lane ^ 1}], nullptr);
      if (!Earlier || Lanes % 2 != 0) {
        Single[{Vector, Lane}] = &I;
        continue;
      }
      IRBuilder<> B(Earlier);
      Value *Pairs = B.CreateBitCast(B.CreateFreeze(Vector), FixedVectorType::get(B.getInt64Ty(), Lanes / 2));
      Value *Pair = hidden(B, B.CreateExtractElement(Pairs, Lane / 2));
      replaceByHalf(B, I, Pair, Lane % 2 != 0);
      replaceByHalf(B, *Earlier, Pair, Lane % 2 == 0);
    }
  }
}

} // namespace weft::compiler
