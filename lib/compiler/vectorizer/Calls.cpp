// Calls of routines. Each is widened once for each shape of its arguments, as in the Region Vectorizer (Moll and Hack,
// "Partial Control-Flow Linearization", PLDI 2018).
#include "Emit.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/vectorizer/Widener.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace weft::compiler {
namespace {

struct Signature {
  unsigned Width;
  bool IsMasked;
  SmallVector<Shape> Shapes; ///< Of all the routine's parameters.
};

std::string nameOf(const Function &Routine, const Signature &Wanted) {
  std::string Name = (Routine.getName() + ".w" + Twine(Wanted.Width) + (Wanted.IsMasked ? "m." : ".")).str();
  for (const auto [Parameter, S] : zip_equal(Routine.args(), Wanted.Shapes))
    if (!Parameter.use_empty() && Wanted.Width > 1)
      Name += S.isUniform() ? "u" : S.isVarying() ? "v" : (S.Exact ? "s" : "t") + std::to_string(S.Stride);
  return Name;
}

/// No two functions may share a description, and a profiler finds lines only in one that has its own.
void giveOwnFrame(Function &Wide) {
  DenseMap<const MDNode *, MDNode *> Moved;
  for (Instruction &I : instructions(Wide)) {
    if (!I.getDebugLoc())
      continue;
    if (!Wide.getSubprogram())
      Wide.setSubprogram(MDNode::replaceWithDistinct(I.getDebugLoc()->getInlinedAtScope()->getSubprogram()->clone()));
    I.setDebugLoc(DebugLoc::replaceInlinedAtSubprogram(I.getDebugLoc(), *Wide.getSubprogram(), I.getContext(), Moved));
  }
}

/// Once three vector registers are taken, x86 returns floats on the x87's stack, which quiets signalling NaNs.
Type *withFloatsAsBits(Type *Ty) {
  if (Ty->isStructTy())
    return StructType::get(Ty->getContext(), map_to_vector(Ty->subtypes(), withFloatsAsBits),
                           cast<StructType>(Ty)->isPacked());
  if (Ty->isArrayTy())
    return ArrayType::get(withFloatsAsBits(Ty->getArrayElementType()), Ty->getArrayNumElements());
  return Ty->isFPOrFPVectorTy() ? Ty->getWithNewType(Type::getIntNTy(Ty->getContext(), Ty->getScalarSizeInBits())) : Ty;
}

/// Takes, for each parameter that is used, lane 0's value if it has a stride, and all lanes' unless that tells them.
/// The mask comes last.
Function &widened(Function &Routine, const Signature &Wanted, Job &Work) {
  const std::string Name = nameOf(Routine, Wanted);
  if (Function *Known = Routine.getParent()->getFunction(Name))
    return *Known;
  const Widener Code(Routine, Wanted.Width, Wanted.Shapes, Work);
  IRBuilder<> B(Routine.getContext());
  Lanes L(B, Wanted.Width, Code.shapes(), Work);
  SmallVector<Type *> Types;
  for (Argument &Parameter : Routine.args()) {
    if (!Parameter.use_empty() && L.Shapes(&Parameter).hasStride())
      Types.push_back(Parameter.getType());
    if (!Parameter.use_empty() && !L.Shapes(&Parameter).isScalar())
      Types.push_back(L.wide(Parameter.getType()));
  }
  if (Wanted.IsMasked)
    Types.push_back(L.wide(B.getInt1Ty()));
  Type *Result = Routine.getReturnType();
  Result = Result->isVoidTy() || Wanted.Width == 1 ? withFloatsAsBits(Result) : L.wide(Result);

  Function &Wide =
      *Function::Create(FunctionType::get(Result, Types, false), Function::InternalLinkage, Name, Routine.getParent());
  Wide.setDoesNotThrow();
  Wide.setCallingConv(CallingConv::Fast);
  if (modeOf(Routine) == abi::LoopMode::Along)
    Wide.addFnAttr(AlongAttribute);
  B.SetInsertPoint(BasicBlock::Create(Routine.getContext(), "", &Wide));
  Argument *Next = Wide.arg_begin();
  for (Argument &Parameter : Routine.args()) {
    if (!Parameter.use_empty() && L.Shapes(&Parameter).hasStride())
      L.setScalar(&Parameter, Next++);
    if (!Parameter.use_empty() && !L.Shapes(&Parameter).isScalar())
      L.setVector(&Parameter, Next++);
  }
  // The entry block is for variables and for what the parameters give.
  BasicBlock *Body = L.newBlock();
  B.CreateBr(Body);
  B.SetInsertPoint(Body);
  Code.emitWithReturn(L, Wanted.IsMasked ? Next : L.full().Bits);
  giveOwnFrame(Wide);
  return Wide;
}

Value *callWith(Lanes &L, Function &Wide, ArrayRef<Value *> Arguments) {
  CallInst *Call = L.B.CreateCall(&Wide, Arguments);
  Call->setCallingConv(Wide.getCallingConv());
  return Call;
}

void emitLaneAfterLane(Lanes &L, CallInst &Call, Function &Routine, Mask Active) {
  Function &Narrow = widened(Routine, {1, false, SmallVector<Shape>(Call.arg_size(), Shape::uniform())}, L.Work);
  const auto InLane = [&](Value *Lane) {
    SmallVector<Value *> Arguments;
    for (const auto [Parameter, Argument] : zip_equal(Routine.args(), Call.args()))
      if (!Parameter.use_empty())
        Arguments.push_back(L.inLane(Argument, Lane));
    return L.B.CreateAggregateCast(callWith(L, Narrow, Arguments), Call.getType());
  };
  if (L.Width == 1)
    return L.setScalar(&Call, InLane(L.B.getInt32(0)));
  if (Value *All = L.forEachActive(Active.Bits, Call.use_empty() ? nullptr : L.wide(Call.getType()), InLane))
    L.setVector(&Call, All);
}

} // namespace

void emitRoutineCall(Lanes &L, CallInst &Call, Mask Active) {
  Function &Routine = *Call.getCalledFunction();
  if (L.Width == 1 || modeOf(Routine) != abi::LoopMode::Lanes)
    return emitLaneAfterLane(L, Call, Routine, Active);

  L.Work.remark(Call, "a call, widened for the shapes of its arguments");
  Signature Wanted{L.Width, !Active.isFull(), shapesOfArguments(Call, L.Shapes)};
  SmallVector<Value *> Arguments;
  for (const auto [Parameter, Argument, S] : zip_equal(Routine.args(), Call.args(), Wanted.Shapes)) {
    if (!Parameter.use_empty() && S.hasStride())
      Arguments.push_back(L.scalar(Argument));
    if (!Parameter.use_empty() && !S.isScalar())
      Arguments.push_back(L.vector(Argument));
  }
  if (Wanted.IsMasked)
    Arguments.push_back(Active.Bits);
  L.setVector(&Call, callWith(L, widened(Routine, Wanted, L.Work), Arguments));
}

} // namespace weft::compiler
