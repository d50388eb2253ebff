#include "Confinement.h"

#include "weft/compiler/ir/Routines.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace weft::compiler {

std::optional<SmallVector<Use *>> Confinement::passesOf(Value &Pointer) {
  SmallVector<Use *> Passes;
  SmallSetVector<Value *, 16> Derived;
  Derived.insert(&Pointer);
  for (size_t Index = 0; Index < Derived.size(); ++Index)
    for (Use &U : Derived[Index]->uses()) {
      auto *User = cast<Instruction>(U.getUser());
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(User))
        Derived.insert(User);
      else if (Function *Routine = calledRoutine(*User); Routine && confines(*Routine->getArg(U.getOperandNo())))
        Passes.push_back(&U);
      else if (!isa<LoadInst, ICmpInst, MemIntrinsic>(User) &&
               !(isa<StoreInst>(User) && U.getOperandNo() == StoreInst::getPointerOperandIndex()))
        return std::nullopt;
    }
  return Passes;
}

bool Confinement::confines(Argument &Parameter) {
  if (const auto Found = Known.find(&Parameter); Found != Known.end())
    return Found->second;
  const bool Confines = passesOf(Parameter).has_value();
  return Known[&Parameter] = Confines;
}

} // namespace weft::compiler
