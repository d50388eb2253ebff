#include "weft/compiler/builtins/OpaqueTypes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Opaque types stand in arrays and signatures, and in the structs that hold what a block or a lambda has captured.
class OpaqueTypeMapper final : public ValueMapTypeRemapper {
public:
  Type *remapType(Type *T) override {
    if (auto *Opaque = dyn_cast<TargetExtType>(T))
      return PointerType::get(T->getContext(), spaceOf(Opaque->getName()));
    if (auto *Array = dyn_cast<ArrayType>(T))
      return ArrayType::get(remapType(Array->getElementType()), Array->getNumElements());
    if (auto *Struct = dyn_cast<StructType>(T))
      return remapStruct(Struct);
    if (auto *Signature = dyn_cast<FunctionType>(T)) {
      SmallVector<Type *> Parameters;
      for (Type *Parameter : Signature->params())
        Parameters.push_back(remapType(Parameter));
      return FunctionType::get(remapType(Signature->getReturnType()), Parameters, Signature->isVarArg());
    }
    return T;
  }

  bool changes(Type *T) { return remapType(T) != T; }

  bool changes(const Instruction &I) {
    if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
      return changes(Alloca->getAllocatedType());
    if (const auto *Address = dyn_cast<GetElementPtrInst>(&I))
      return changes(Address->getSourceElementType());
    return changes(I.getType()) || any_of(I.operands(), [&](const Use &U) { return changes(U->getType()); });
  }

private:
  static AddressSpace spaceOf(StringRef Name) {
    if (Name == "spirv.Sampler")
      return ConstantSpace;
    return is_contained({"spirv.Event", "spirv.DeviceEvent", "spirv.Queue", "spirv.ReserveId"}, Name) ? PrivateSpace
                                                                                                      : GlobalSpace;
  }

  Type *remapStruct(StructType *Struct) {
    if (Type *Known = Structs.lookup(Struct))
      return Known;
    SmallVector<Type *> Fields;
    for (Type *Field : Struct->elements())
      Fields.push_back(remapType(Field));
    return Structs[Struct] = equal(Fields, Struct->elements())
                                 ? Struct
                                 : StructType::get(Struct->getContext(), Fields, Struct->isPacked());
  }

  DenseMap<StructType *, Type *> Structs;
};

void changeSignature(Function &Old, FunctionType *Signature) {
  Function *New = Function::Create(Signature, Old.getLinkage(), Old.getAddressSpace());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->copyAttributesFrom(&Old);
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  New->splice(New->end(), &Old);
  for (auto [From, To] : zip(Old.args(), New->args())) {
    From.mutateType(To.getType());
    From.replaceAllUsesWith(&To);
    To.takeName(&From);
  }
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

} // namespace

void replaceOpaqueTypes(Module &M) {
  OpaqueTypeMapper Types;
  // Found first, since changing one value's type hides it from its users.
  SmallVector<Instruction *> Affected;
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (Types.changes(I))
        Affected.push_back(&I);

  for (Function &F : make_early_inc_range(M))
    if (Types.changes(F.getFunctionType()))
      changeSignature(F, cast<FunctionType>(Types.remapType(F.getFunctionType())));

  for (Function &F : M)
    for (Argument &Parameter : F.args())
      if (Type *Copied = Parameter.getParamByValType(); Copied && Types.changes(Copied))
        Parameter.addAttr(Attribute::getWithByValType(M.getContext(), Types.remapType(Copied)));

  ValueToValueMapTy Unchanged;
  ValueMapper Mapper(Unchanged, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, &Types);
  for (Instruction *I : Affected)
    Mapper.remapInstruction(*I);
}

} // namespace weft::compiler
