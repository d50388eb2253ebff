#include "Confinement.h"
#include "Scalars.h"
#include "weft/compiler/calls/Calls.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/ir/Queries.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/prepare/Prepare.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Each version is a copy, so a routine's further calls pass addresses.
constexpr size_t MostVersions = 6;

/// Which private variables a call passes by their contents.
struct Pattern {
  struct Variable {
    Type *Ty;
    uint64_t Alignment;
    auto operator<=>(const Variable &) const = default;
  };
  struct Pointer {
    unsigned Variable;
    int64_t Offset;
    auto operator<=>(const Pointer &) const = default;
  };
  std::vector<Variable> Variables;
  std::map<unsigned, Pointer> Pointers; ///< By the number of the argument.
  auto operator<=>(const Pattern &) const = default;
};

/// The inputs are the scalars of the other arguments and then the variables' fields. The outputs are the result's
/// scalars and then those fields again.
struct Version {
  Function *Code = nullptr;
  SmallVector<unsigned> Inputs, Outputs; ///< Those that are left.
};

SmallVector<Value *> fieldAddresses(IRBuilder<> &B, ArrayRef<AllocaInst *> Variables, SmallVectorImpl<Type *> &Types) {
  SmallVector<Value *> Addresses;
  for (AllocaInst *Variable : Variables)
    for (const auto Fields = *fieldsOf(Variable->getAllocatedType(), Variable->getDataLayout()); Field Each : Fields) {
      Addresses.push_back(B.CreateInBoundsPtrAdd(Variable, B.getInt64(Each.Offset)));
      Types.push_back(Each.Ty);
    }
  return Addresses;
}

/// Reads and writes the fields of some variables, in one order.
class Contents {
public:
  Contents(IRBuilder<> &B, ArrayRef<AllocaInst *> Variables) : B(B), Addresses(fieldAddresses(B, Variables, Types)) {}

  size_t size() const { return Types.size(); }
  Value *load(size_t Index) { return B.CreateAlignedLoad(Types[Index], Addresses[Index], alignment(Index)); }
  void store(size_t Index, Value *V) { B.CreateAlignedStore(V, Addresses[Index], alignment(Index)); }

private:
  Align alignment(size_t Index) const {
    const DataLayout &Layout = B.GetInsertBlock()->getDataLayout();
    int64_t Offset = 0;
    const auto *Variable = cast<AllocaInst>(GetPointerBaseWithConstantOffset(Addresses[Index], Offset, Layout));
    return commonAlignment(Variable->getAlign(), Offset);
  }

  IRBuilder<> &B;
  SmallVector<Type *> Types;
  SmallVector<Value *> Addresses;
};

Function *newRoutineLike(const Function &Model, ArrayRef<Type *> Inputs, ArrayRef<Type *> Outputs) {
  LLVMContext &Context = Model.getContext();
  Type *Result = Outputs.empty() ? Type::getVoidTy(Context) : StructType::get(Context, Outputs);
  Function *F = Function::Create(FunctionType::get(Result, Inputs, false), Function::InternalLinkage, Model.getName(),
                                 const_cast<Module *>(Model.getParent()));
  F->addFnAttrs(AttrBuilder(Context, Model.getAttributes().getFnAttrs()));
  return F;
}

void emitReturn(IRBuilder<> &B, ArrayRef<Value *> Outputs) {
  if (Outputs.empty())
    B.CreateRetVoid();
  else
    B.CreateAggregateRet(Outputs.data(), Outputs.size());
}

/// A function with all inputs and outputs, into which the routine is inlined.
Function &wrap(Function &Routine, const Pattern &Passed) {
  SmallVector<Type *> Inputs, Outputs;
  for (Argument &Parameter : Routine.args())
    if (!Passed.Pointers.contains(Parameter.getArgNo()))
      appendScalarTypes(Parameter.getType(), Inputs);
  if (!Routine.getReturnType()->isVoidTy())
    appendScalarTypes(Routine.getReturnType(), Outputs);
  for (const Pattern::Variable &Variable : Passed.Variables)
    for (const auto Fields = *fieldsOf(Variable.Ty, Routine.getDataLayout()); Field Each : Fields) {
      Inputs.push_back(Each.Ty);
      Outputs.push_back(Each.Ty);
    }

  Function &Wrapper = *newRoutineLike(Routine, Inputs, Outputs);
  IRBuilder<> B(BasicBlock::Create(Routine.getContext(), "", &Wrapper));
  const auto Copies = map_to_vector(Passed.Variables, [&](const Pattern::Variable &Each) {
    return B.Insert(new AllocaInst(Each.Ty, 0, nullptr, Align(Each.Alignment)));
  });
  const SmallVector<Value *> Parameters(make_pointer_range(Wrapper.args()));
  ArrayRef<Value *> Rest = Parameters;
  SmallVector<Value *> Arguments, Results;
  for (Argument &Parameter : Routine.args())
    if (const auto Found = Passed.Pointers.find(Parameter.getArgNo()); Found != Passed.Pointers.end())
      Arguments.push_back(B.CreateAddrSpaceCast(
          B.CreatePtrAdd(Copies[Found->second.Variable], B.getInt64(Found->second.Offset)), Parameter.getType()));
    else
      Arguments.push_back(assembleFrom(B, Parameter.getType(), Rest));
  Contents Fields(B, Copies);
  for (const auto [Index, Input] : enumerate(Rest))
    Fields.store(Index, Input);
  CallInst *Call = B.CreateCall(&Routine, Arguments);
  if (!Call->getType()->isVoidTy())
    appendScalars(B, Call, Results);
  for (size_t Index = 0; Index < Fields.size(); ++Index)
    Results.push_back(Fields.load(Index));
  emitReturn(B, Results);
  InlineFunctionInfo Inlined;
  InlineFunction(*Call, Inlined, /*MergeAttributes=*/false, nullptr, /*InsertLifetime=*/false);
  return Wrapper;
}

/// Moves the body into a function without the fields that come back unchanged, and the inputs that nothing reads.
Version trim(Function &Whole, unsigned FieldCount) {
  const unsigned InputCount = kernelArgumentCount(Whole);
  const unsigned OutputCount = Whole.getReturnType()->isVoidTy() ? 0 : Whole.getReturnType()->getStructNumElements();
  SmallVector<std::pair<ReturnInst *, SmallVector<Value *>>> Returns;
  for (BasicBlock &Block : Whole)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator()))
      Returns.emplace_back(Return, map_to_vector(seq(OutputCount), [&](unsigned Index) {
                             Value *Known = FindInsertedValue(Return->getReturnValue(), Index);
                             return Known ? Known
                                          : IRBuilder<>(Return).CreateExtractValue(Return->getReturnValue(), Index);
                           }));
  Version Result;
  SmallVector<Type *> Inputs, Outputs;
  for (unsigned Index = 0; Index < OutputCount; ++Index) {
    const unsigned FromEnd = OutputCount - Index;
    const Value *Unchanged = FromEnd <= FieldCount ? Whole.getArg(InputCount - FromEnd) : nullptr;
    if (Unchanged && all_of(Returns, [&](const auto &Each) { return Each.second[Index] == Unchanged; }))
      continue;
    Result.Outputs.push_back(Index);
    Outputs.push_back(Whole.getReturnType()->getStructElementType(Index));
  }
  for (auto &[Return, Values] : Returns) {
    IRBuilder<> B(Return);
    Value *Old = Return->getReturnValue(), *New = PoisonValue::get(StructType::get(Whole.getContext(), Outputs));
    for (const auto [Place, Index] : enumerate(Result.Outputs))
      New = B.CreateInsertValue(New, Values[Index], Place);
    B.Insert(ReturnInst::Create(Whole.getContext(), Outputs.empty() ? nullptr : New));
    Return->eraseFromParent();
    while (auto *Step = dyn_cast_or_null<InsertValueInst>(Old)) {
      Old = Step->use_empty() ? Step->getAggregateOperand() : nullptr;
      if (Old)
        Step->eraseFromParent();
    }
  }

  for (Argument &Parameter : Whole.args())
    if (Parameter.getArgNo() >= InputCount || !Parameter.use_empty()) {
      Result.Inputs.push_back(Parameter.getArgNo());
      Inputs.push_back(Parameter.getType());
    }
  Result.Code = newRoutineLike(Whole, Inputs, Outputs);
  Result.Code->splice(Result.Code->end(), &Whole);
  for (const auto [Index, Parameter] : zip_equal(Result.Inputs, Result.Code->args())) {
    Parameter.takeName(Whole.getArg(Index));
    AttrBuilder Attributes(Whole.getContext(), Whole.getArg(Index)->getAttributes());
    Parameter.addAttrs(Attributes.removeAttribute(Attribute::NoUndef));
    Whole.getArg(Index)->replaceAllUsesWith(&Parameter);
  }
  Result.Inputs.pop_back_n(QueryCount);
  Whole.eraseFromParent();
  return Result;
}

class Binder {
public:
  Binder(Passes &Run, const Job &Work, function_ref<void(Function &)> Optimize)
      : Run(Run), Work(Work), Optimize(Optimize) {}

  void bindCallsIn(Function &Caller) {
    SmallVector<CallInst *> Calls;
    for (Instruction &I : instructions(Caller))
      if (const Function *Routine = calledRoutine(I); Routine && !Routine->hasFnAttribute(BoundAttribute))
        Calls.push_back(cast<CallInst>(&I));
    if (Calls.empty())
      return;
    DenseMap<const CallInst *, Site> Sites;
    for (Instruction &I : Caller.getEntryBlock())
      if (auto *Variable = dyn_cast<AllocaInst>(&I))
        findPasses(*Variable, Sites);
    for (CallInst *Call : Calls)
      bind(*Call, Sites.lookup(Call));
    Run.promote(Caller);
  }

private:
  static constexpr char BoundAttribute[] = "weft.bound";

  struct Site {
    Pattern Passed;
    SmallVector<AllocaInst *> Variables;
  };

  void findPasses(AllocaInst &Variable, DenseMap<const CallInst *, Site> &Sites) {
    const DataLayout &Layout = Variable.getDataLayout();
    const auto Passes = Confined.passesOf(Variable);
    if (!Passes || Passes->empty() || Variable.isArrayAllocation() || !fieldsOf(Variable.getAllocatedType(), Layout))
      return;
    MapVector<const CallInst *, SmallVector<Use *, 1>> ByCall;
    for (Use *Each : *Passes)
      ByCall[cast<CallInst>(Each->getUser())].push_back(Each);
    for (const auto &[Call, Uses] : ByCall) {
      Site &Own = Sites[Call];
      std::map<unsigned, Pattern::Pointer> Pointers;
      for (Use *Each : Uses)
        if (int64_t Offset = 0; GetPointerBaseWithConstantOffset(Each->get(), Offset, Layout) == &Variable)
          Pointers[Each->getOperandNo()] = {static_cast<unsigned>(Own.Variables.size()), Offset};
      // The routine would see the copy through one pointer, and the variable through another.
      if (Pointers.size() != Uses.size())
        continue;
      Own.Passed.Pointers.merge(Pointers);
      Own.Passed.Variables.push_back({Variable.getAllocatedType(), Variable.getAlign().value()});
      Own.Variables.push_back(&Variable);
    }
  }

  /// Numbers the variables by their first argument, so that calls which differ only in their order share a version.
  static Site inArgumentOrder(const Site &Found) {
    Site Result;
    for (const auto [Number, Pointer] : Found.Passed.Pointers) {
      AllocaInst *Variable = Found.Variables[Pointer.Variable];
      const auto Place = static_cast<unsigned>(find(Result.Variables, Variable) - Result.Variables.begin());
      if (Place == Result.Variables.size()) {
        Result.Variables.push_back(Variable);
        Result.Passed.Variables.push_back(Found.Passed.Variables[Pointer.Variable]);
      }
      Result.Passed.Pointers[Number] = {Place, Pointer.Offset};
    }
    return Result;
  }

  const Version &versionFor(Function &Routine, const Pattern &Passed) {
    Version &Known = Versions[&Routine][Passed];
    if (Known.Code)
      return Known;
    Function &Whole = passQueriesAsParameters(wrap(Routine, Passed), Work);
    Whole.addFnAttr(BoundAttribute);
    Run.promote(Whole);
    bindCallsIn(Whole);
    Optimize(Whole);
    unsigned FieldCount = 0;
    for (const Pattern::Variable &Each : Passed.Variables)
      FieldCount += fieldsOf(Each.Ty, Routine.getDataLayout())->size();
    return Known = trim(Whole, FieldCount);
  }

  void bind(CallInst &Call, const Site &Found) {
    Function &Routine = *Call.getCalledFunction(), &Caller = *Call.getFunction();
    Site Own = inArgumentOrder(Found);
    if (Versions[&Routine].size() >= MostVersions && !Versions[&Routine].contains(Own.Passed))
      Own = {};
    const Version &Bound = versionFor(Routine, Own.Passed);

    IRBuilder<> B(&Call);
    SmallVector<Value *> Scalars, Arguments, Results;
    for (Use &Argument : Call.args())
      if (!Own.Passed.Pointers.contains(Argument.getOperandNo()))
        appendScalars(B, Argument, Scalars);
    Contents Fields(B, Own.Variables);
    for (const unsigned Index : Bound.Inputs)
      Arguments.push_back(Index < Scalars.size() ? Scalars[Index] : Fields.load(Index - Scalars.size()));
    for (unsigned Index = 0; Index < QueryCount; ++Index) {
      Value *Answer = parameter(Caller, Query(Index));
      Arguments.push_back(asks(*Bound.Code, Query(Index)) ? Answer : PoisonValue::get(Answer->getType()));
    }
    Value *Made = B.CreateCall(Bound.Code, Arguments);

    SmallVector<Type *> ResultTypes;
    if (!Call.getType()->isVoidTy())
      appendScalarTypes(Call.getType(), ResultTypes);
    for (const auto [Place, Index] : enumerate(Bound.Outputs))
      if (Value *Output = B.CreateExtractValue(Made, Place); Index < ResultTypes.size())
        Results.push_back(Output);
      else
        Fields.store(Index - ResultTypes.size(), Output);
    if (ArrayRef<Value *> Rest = Results; !Call.use_empty())
      Call.replaceAllUsesWith(assembleFrom(B, Call.getType(), Rest));
    Call.eraseFromParent();
  }

  Passes &Run;
  const Job &Work;
  function_ref<void(Function &)> Optimize;
  Confinement Confined;
  std::map<const Function *, std::map<Pattern, Version>> Versions;
};

} // namespace

void bindCalls(Function &Kernel, Passes &Run, const Job &Work, function_ref<void(Function &)> Optimize) {
  Binder(Run, Work, Optimize).bindCallsIn(Kernel);
  eraseUnusedRoutines(*Kernel.getParent());
}

} // namespace weft::compiler
