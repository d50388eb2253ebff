#include "InstructionCosts.h"

#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Waits.h"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace weft::compiler {
namespace {

/// Of two words, as in `mul_hi`. The CPU has that product, so the code for it never holds 64 bits in a lane.
bool isWideProduct(const Value *V) {
  const auto IsWord = [](const Value *Factor) {
    const auto *Number = dyn_cast<ConstantInt>(Factor);
    return Number ? Number->getValue().isIntN(32) || Number->getValue().isSignedIntN(32)
                  : isa<ZExtInst, SExtInst>(Factor) && cast<CastInst>(Factor)->getSrcTy()->isIntegerTy(32);
  };
  return V->getType()->isIntegerTy(64) && match(V, m_Mul(m_Value(), m_Value())) &&
         all_of(cast<User>(V)->operand_values(), IsWord);
}

bool isPartOfWideProduct(const Instruction &I) {
  if (isa<ZExtInst, SExtInst>(I))
    return !I.use_empty() && all_of(I.users(), isWideProduct);
  Value *Source = nullptr;
  const auto High = m_Shr(m_Value(Source), m_SpecificInt(32));
  return (match(&I, High) || match(&I, m_Trunc(High))) && isWideProduct(Source);
}

/// Part of an address, or no instruction at all.
bool isFree(const Instruction &I) {
  return isa<GetElementPtrInst, FreezeInst, BitCastInst, AddrSpaceCastInst, AllocaInst, ExtractValueInst,
             InsertValueInst, ReturnInst>(I) ||
         (isa<ZExtInst, SExtInst>(I) && all_of(I.users(), IsaPred<GetElementPtrInst>)) || isPartOfWideProduct(I);
}

bool hasUniformIndices(const Value *Pointer, const ShapeAnalysis &Shapes) {
  for (; const auto *Step = dyn_cast<GEPOperator>(Pointer); Pointer = Step->getPointerOperand())
    if (any_of(Step->indices(), [&](const Value *Index) { return !Shapes(Index).isUniform(); }))
      return false;
  return true;
}

Cost times(double Count, double Cycles, double Latency) { return {Count * Cycles, Latency, Count}; }

Cost operator+(const Cost &First, const Cost &Second) {
  return {First.Cycles + Second.Cycles, First.Latency + Second.Latency, First.Operations + Second.Operations};
}

} // namespace

InstructionCosts::InstructionCosts(const Structure &Graph, const ShapeAnalysis &Shapes, unsigned Width, const Job &Work)
    : Shapes(Shapes), Width(Width), Cpu(Work.Costs), Accesses(Graph, Shapes, Width, Work) {}

unsigned InstructionCosts::registersFor(Type *Ty, unsigned Lanes) const {
  const unsigned Bits = Ty->isPtrOrPtrVectorTy() ? 64 : Ty->isIntOrIntVectorTy(1) ? 32 : Ty->getScalarSizeInBits();
  const unsigned Components = Ty->isVectorTy() ? cast<FixedVectorType>(Ty)->getNumElements() : 1;
  return std::max<unsigned>(divideCeil(Bits * Components * Lanes, Cpu.RegisterBits), 1);
}

unsigned InstructionCosts::registersOf(const Value *V) const {
  const auto *I = dyn_cast<Instruction>(V);
  if (V->getType()->isVoidTy() || isa<Constant, BasicBlock>(V) ||
      (I && isFree(*I) && !isa<ExtractValueInst, TruncInst>(I)))
    return 0;
  if (Width == 1)
    return V->getType()->isVectorTy() || V->getType()->isFloatingPointTy() ? registersFor(V->getType(), 1) : 0;
  const bool IsInMaskRegister = V->getType()->isIntegerTy(1) && Cpu.HasMaskRegisters;
  return Shapes(V).isVarying() && !IsInMaskRegister ? registersFor(V->getType(), Width) : 0;
}

Cost InstructionCosts::forEachLane(double Cycles) const {
  constexpr double LoopOperations = 8;
  return {Width * (Cycles + Cpu.LaneByLane), Cpu.GatherLatency, LoopOperations};
}

Cost InstructionCosts::ofArithmetic(Instruction &I) const {
  const bool IsWide = Shapes(&I).isVarying();
  const unsigned Lanes = IsWide ? Width : 1;
  Type *Operand = I.getOperand(0)->getType();
  const double Registers = std::max(registersFor(I.getType(), Lanes), registersFor(Operand, Lanes));
  const bool InVector = IsWide || I.getType()->isVectorTy() || Operand->isVectorTy();
  const StringRef Name = calleeName(I);
  if (Name.starts_with("weft.sleef"))
    return {Registers * Cpu.MathFunction, Cpu.FloatLatency, 4 * Registers};
  if (I.getOpcode() == Instruction::FDiv || Name.starts_with("llvm.sqrt"))
    return times(Registers, Cpu.Divide, Cpu.DivideLatency);
  const bool IsLong = I.getType()->getScalarSizeInBits() > 32;
  const double Product = InVector && IsLong ? Cpu.LongMultiply : Cpu.Multiply;
  if (I.isIntDivRem())
    return isa<Constant>(I.getOperand(1))
               ? times(Registers * (InVector ? 5 : 3), Product, 3 * Cpu.MultiplyLatency)
               : Cost{Registers * Cpu.IntegerDivide * (InVector ? 2 : 1), 2 * Cpu.DivideLatency, 8 * Registers};
  if (IsWide && isWideProduct(&I))
    return times(Registers, Cpu.Multiply, Cpu.MultiplyLatency) + times(Registers, Cpu.Integer, 2);
  if (I.getOpcode() == Instruction::Mul)
    return times(Registers, Product, Cpu.MultiplyLatency);
  if (isa<ShuffleVectorInst, ExtractElementInst, InsertElementInst>(I))
    return times(isa<ShuffleVectorInst>(I) ? Registers : 1, Cpu.Shuffle, 2);
  if (isa<ZExtInst, SExtInst, TruncInst>(I))
    return InVector ? times(Registers, Cpu.Shuffle, 3) : Cost();
  if (!isa<SelectInst>(I) && (I.getType()->isFPOrFPVectorTy() || Operand->isFPOrFPVectorTy()))
    return times(Registers, Cpu.Float, isa<FCmpInst, UnaryOperator>(I) ? 2 : Cpu.FloatLatency);
  const bool TakesThree = InVector && Name.starts_with("llvm.fsh") && !Cpu.HasMaskRegisters;
  return times(Registers * (TakesThree ? 3 : 1), InVector ? Cpu.Integer : Cpu.Scalar, TakesThree ? 2 : 1);
}

Cost InstructionCosts::ofGroup(const AccessGroup &Group, bool IsRagged) const {
  using Form = AccessGroup::Form;
  IsRagged &= !Group.LoadedIn || !Shapes.isConvergent(Group.LoadedIn);
  const double Registers = registersFor(Group.Element, Width), Members = Group.Members.size();
  const bool MasksStore = Group.IsStore && IsRagged && !Group.IsOwned;
  const bool HasMasks = 8 * Group.Bytes >= Cpu.NarrowestMaskedElementBits;
  const Cost Dense = MasksStore && !HasMasks ? forEachLane(0)
                     : Group.IsStore         ? times(Registers, MasksStore ? Cpu.MaskedStore : Cpu.Store, 0)
                                             : times(Registers, Cpu.Load, Cpu.LoadLatency);
  if (Group.Is == Form::Dense)
    return Dense;
  if (Bundles::maySpan(Group) && Accesses.bundles().exactly(Group.values()))
    return Group.fillsStride() || !Group.Distances.empty()
               ? Cost{Members * Dense.Cycles, Dense.Latency, Members * Dense.Operations}
               : times(Width, Cpu.LaneLoad + Cpu.LaneIndex, Cpu.GatherLatency);
  if (!Group.Distances.empty() && !IsRagged && Members == 1)
    return Dense + times(2 * Registers, Cpu.Shuffle, 3);
  if (Group.Is == Form::Reversed)
    return Dense + times(Registers, Cpu.Shuffle, 3);
  const auto Interleaved = [&](double Factor) {
    return Cost{Factor * Dense.Cycles, Dense.Latency, Factor * Dense.Operations} +
           times(Registers * Members * Factor / 2, Cpu.Shuffle, 4);
  };
  if (Group.Is == Form::Interleaved)
    return Interleaved(static_cast<double>(*Group.First.Stride) / static_cast<double>(Group.Bytes));

  Cost Apart = times(Width, Group.IsStore ? Cpu.Scatter : Cpu.Gather, Cpu.GatherLatency);
  if (Group.Is == Form::Rows) {
    const uint64_t Bytes = Group.Members.size() * Group.Bytes;
    const double Pieces = Group.Bytes < 4 ? Bytes / 4 + popcount(Bytes % 4) : divideCeil(Bytes, 16);
    // Each lane's index must first leave its register, unless there is a stride.
    const double Indexing = (Group.First.Stride || !Group.Distances.empty()) && !IsRagged ? 0 : Cpu.LaneIndex;
    Apart = times(Width * Pieces, Group.IsStore ? Cpu.LaneStore : Cpu.LaneLoad, Cpu.GatherLatency) +
            times(Indexing != 0 ? 2 * Width : 0, Indexing / 2, 0) +
            times(Members > 1 ? 2 * Members * Registers : 0, Cpu.Shuffle, 0);
  }
  constexpr double NotDense = 0.2;
  if (!Group.MayBeDense)
    return Apart;
  return (Members > 1 ? Interleaved(Members) : Dense) + times(3 * Registers, Cpu.Integer, 0) +
         Cost{NotDense * Apart.Cycles};
}

Cost InstructionCosts::ofAccess(Instruction &I, bool IsRagged) const {
  Value *Pointer = getLoadStorePointerOperand(&I);
  const bool IsStore = isa<StoreInst>(I);
  const double Each = IsStore ? Cpu.Store : Cpu.Load;
  if (Shapes(Pointer).isUniform())
    return times(registersFor(getLoadStoreType(&I), 1), Each, Cpu.LoadLatency);
  // A private array's lanes will lie side by side.
  if (isa<AllocaInst>(rootOf(Pointer)) && hasUniformIndices(Pointer, Shapes))
    return times(registersFor(getLoadStoreType(&I), Width), Each, Cpu.LoadLatency);
  const AccessGroup *Group = Accesses.groupOf(&I);
  if (!Group)
    return forEachLane(Each);
  const Cost Whole = ofGroup(*Group, IsRagged);
  return Group->EmitAt == &I ? Whole : Cost{.Latency = Whole.Latency};
}

Cost InstructionCosts::ofAtomic(Instruction &I) const {
  const double Once = needsLock(I) ? Cpu.Atomic : Cpu.Load + Cpu.Store;
  if (!Shapes(I.getOperand(0)).isUniform())
    return forEachLane(Once);
  return Cost{Once, Once, 1} + times(Width - 1, I.getType()->isIntegerTy() ? Cpu.Integer : Cpu.FloatLatency, 0);
}

Cost InstructionCosts::operator()(Instruction &I, bool IsRagged) const {
  if (isFree(I))
    return {};
  const double MaskRegisters = registersFor(Type::getInt1Ty(I.getContext()), Width);
  if (const auto *Phi = dyn_cast<PHINode>(&I))
    return Shapes.isJoin(I.getParent()) ? times(registersOf(&I) * (Phi->getNumOperands() - 1.0), Cpu.Float, 2) : Cost();
  if (const auto *Branch = dyn_cast<BranchInst>(&I)) {
    if (Branch->isUnconditional())
      return {};
    if (Shapes(Branch->getCondition()).isUniform())
      return times(1, Cpu.Scalar, 0);
    return times(3 * MaskRegisters, Cpu.Integer, 0) + Cost{Cpu.Branch, Cpu.MaskLatency, 3};
  }
  if (isa<LoadInst, StoreInst>(I))
    return ofAccess(I, IsRagged);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
    return ofAtomic(I);
  // Each of these starts the loop over the group's vectors anew, and a wait also sorts lanes by where they go on.
  if (isWait(I) || asCollective(I))
    return times((isWait(I) ? 24 : 4) * MaskRegisters, Cpu.Shuffle, 0) + Cost{Cpu.Branch};
  if (I.mayReadOrWriteMemory() || I.getNumOperands() == 0)
    return Width == 1 ? Cost{Cpu.Call, Cpu.Call, 4} : forEachLane(Cpu.Call);
  return ofArithmetic(I);
}

} // namespace weft::compiler
