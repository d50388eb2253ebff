#include "weft/compiler/ir/ByteSums.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {

unsigned summedElementBits(const Loop &L) {
  unsigned Widest = 0;
  bool Combines = false;
  for (Instruction &I : *L.getHeader()) {
    if (I.mayWriteToMemory() || I.getType()->isFPOrFPVectorTy())
      return 0;
    Combines |= match(&I, m_Intrinsic<Intrinsic::abs>(m_Sub(m_ZExt(m_Value()), m_ZExt(m_Value())))) ||
                match(&I, m_Mul(m_ZExtOrSExt(m_Value()), m_ZExtOrSExt(m_Value())));
    if (isa<LoadInst>(I))
      Widest = std::max(Widest, I.getType()->getScalarSizeInBits());
  }
  return L.getNumBlocks() == 1 && Combines && (Widest == 8 || Widest == 16) ? Widest : 0;
}

} // namespace weft::compiler
