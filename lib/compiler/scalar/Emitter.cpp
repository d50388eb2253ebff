// Blocks and instructions.
#include "Emitter.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace weft::compiler::scalar {
namespace {

uint8_t relationsOf(CmpInst::Predicate Test) {
  if (CmpInst::isFPPredicate(Test))
    return Test;
  return (CmpInst::isTrueWhenEqual(Test) ? IsEqual : 0) |
         (Test == CmpInst::ICMP_NE || ICmpInst::isGT(Test) || ICmpInst::isGE(Test) ? IsGreater : 0) |
         (Test == CmpInst::ICMP_NE || ICmpInst::isLT(Test) || ICmpInst::isLE(Test) ? IsLess : 0);
}

struct Plain {
  unsigned Opcode;
  Op Code;
  uint8_t Flags = 0;
};

constexpr Plain Plains[] = {{Instruction::Add, Op::Add},
                            {Instruction::Sub, Op::Subtract},
                            {Instruction::Mul, Op::Multiply},
                            {Instruction::UDiv, Op::Divide},
                            {Instruction::SDiv, Op::Divide, IsSigned},
                            {Instruction::URem, Op::Remainder},
                            {Instruction::SRem, Op::Remainder, IsSigned},
                            {Instruction::Shl, Op::ShiftLeft},
                            {Instruction::LShr, Op::ShiftRight},
                            {Instruction::AShr, Op::ShiftRight, IsSigned},
                            {Instruction::And, Op::And},
                            {Instruction::Or, Op::Or},
                            {Instruction::Xor, Op::Xor},
                            {Instruction::FAdd, Op::FloatAdd},
                            {Instruction::FMul, Op::FloatMultiply},
                            {Instruction::FDiv, Op::FloatDivide},
                            {Instruction::FNeg, Op::Negate},
                            {Instruction::Trunc, Op::Resize},
                            {Instruction::ZExt, Op::Resize},
                            {Instruction::SExt, Op::Resize, IsSigned},
                            {Instruction::PtrToInt, Op::Resize},
                            {Instruction::IntToPtr, Op::Resize},
                            {Instruction::FPTrunc, Op::FloatResize},
                            {Instruction::FPExt, Op::FloatResize},
                            {Instruction::UIToFP, Op::FromInteger},
                            {Instruction::SIToFP, Op::FromInteger, IsSigned},
                            {Instruction::FPToUI, Op::ToInteger},
                            {Instruction::FPToSI, Op::ToInteger, IsSigned}};

} // namespace

void Emitter::refuse(const Twine &What) {
  if (Made.Log.empty())
    Made.Log = ("it has no rule for " + What).str();
}

Emitter::Register Emitter::emit(Step Next) {
  if (Next.Width > 64 || Next.From > 64)
    refuse("integers of more than 64 bits");
  Next.To = Made.Registers++;
  Next.Line = Line;
  Made.Steps.push_back(Next);
  return Next.To;
}

Emitter::Register Emitter::integer(Op Code, uint8_t Width, Register A, Register B, uint8_t Flags) {
  return emit({Code, Width, Width, Flags, 0, A, B});
}

Emitter::Register Emitter::compare(uint8_t Relations, uint8_t Width, Register A, Register B, uint8_t Flags) {
  return emit({Op::Compare, 1, Width, Flags, 0, A, B, 0, Relations});
}

Emitter::Register Emitter::select(uint8_t Width, Register Condition, Register A, Register B, uint8_t Flags) {
  return emit({Op::Select, Width, 1, Flags, 0, Condition, A, B});
}

Emitter::Register Emitter::resize(Register A, uint8_t From, uint8_t To, uint8_t Flags) {
  return From == To ? A : emit({Op::Resize, To, From, Flags, 0, A});
}

Emitter::Register Emitter::offset(Register Address, uint64_t Bytes) {
  return Bytes == 0 ? Address : integer(Op::Add, 64, Address, constant(Bytes));
}

Emitter::Registers Emitter::eachComponent(Instruction &I, Step Pattern, unsigned Operands) {
  std::array<Registers, 3> Given{Registers{0}, Registers{0}, Registers{0}};
  for (unsigned Index = 0; Index < Operands; ++Index)
    Given[Index] = registersOf(I.getOperand(Index));
  if (Pattern.Code != Op::Widen && Pattern.Code != Op::Collective)
    Pattern.From = widthOf(I.getOperand(0)->getType());
  Registers Results;
  const uint8_t Flags = Pattern.Flags;
  for (const Leaf &Part : leavesOf(I.getType())) {
    const auto Take = [&](const Registers &From) { return From[From.size() == 1 ? 0 : Results.size()]; };
    Pattern.Width = widthOf(Part.Ty);
    Pattern.Flags = Flags | kindOf(Part.Ty);
    std::tie(Pattern.A, Pattern.B, Pattern.C) = std::tuple(Take(Given[0]), Take(Given[1]), Take(Given[2]));
    Results.push_back(emit(Pattern));
  }
  return Results;
}

Emitter::Registers Emitter::emitArithmetic(Instruction &I) {
  if (const auto *Known = find_if(Plains, [&](const Plain &Each) { return Each.Opcode == I.getOpcode(); });
      Known != std::end(Plains))
    return eachComponent(I, {.Code = Known->Code, .Flags = Known->Flags}, I.getNumOperands());
  if (const auto *Test = dyn_cast<CmpInst>(&I))
    return eachComponent(I,
                         {.Code = isa<FCmpInst>(I) ? Op::FloatCompare : Op::Compare,
                          .Flags = static_cast<uint8_t>(Test->isSigned() ? IsSigned : 0),
                          .Extra = relationsOf(Test->getPredicate())},
                         2);
  if (I.getOpcode() == Instruction::FRem)
    return function(I, "fmod", 2);
  if (I.getOpcode() != Instruction::FSub) {
    refuse(I.getOpcodeName());
    return fresh(I.getType());
  }
  Registers Results;
  const uint8_t Width = widthOf(I.getType());
  for (auto [Left, Right] : zip(registersOf(I.getOperand(0)), registersOf(I.getOperand(1))))
    Results.push_back(integer(Op::FloatAdd, Width, Left, integer(Op::Negate, Width, Right, 0, IsFloat), IsFloat));
  return Results;
}

Emitter::Registers Emitter::emitBitCast(Instruction &I) {
  const Registers Parts = registersOf(I.getOperand(0));
  const unsigned From = widthOf(I.getOperand(0)->getType()), To = widthOf(I.getType());
  Registers Results;
  for (unsigned Start = 0; Start < Parts.size() * From; Start += To) {
    Register Whole = 0;
    for (unsigned At = Start; At < Start + To; At += From - At % From) {
      Register Piece = Parts[At / From];
      Piece = resize(At % From == 0 ? Piece : integer(Op::ShiftRight, From, Piece, constant(At % From)), From, To);
      Whole = At == Start ? Piece : integer(Op::Or, To, Whole, integer(Op::ShiftLeft, To, Piece, constant(At - Start)));
    }
    Results.push_back(Whole);
  }
  return Results;
}

Emitter::Registers Emitter::emitMove(Instruction &I) {
  Registers Parts = registersOf(I.getOperand(0));
  if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    const int Count = Parts.size();
    if (any_of(Shuffle->getShuffleMask(), [&](int Index) { return Index >= Count; }))
      append_range(Parts, registersOf(I.getOperand(1)));
    return Registers(map_range(Shuffle->getShuffleMask(), [&](int Index) {
      return Index >= 0 ? Parts[Index] : emit({.Code = Op::Unless, .Width = widthOf(I.getType()), .B = constant(1)});
    }));
  }
  const auto LeafOf = [&](ArrayRef<unsigned> Path) {
    size_t Position = 0;
    Type *Whole = I.getOperand(0)->getType();
    for (const unsigned Member : Path) {
      for (unsigned Earlier = 0; Earlier < Member; ++Earlier)
        Position += leavesOf(ExtractValueInst::getIndexedType(Whole, Earlier)).size();
      Whole = ExtractValueInst::getIndexedType(Whole, Member);
    }
    return Position;
  };
  if (const auto *Take = dyn_cast<ExtractValueInst>(&I))
    return Registers(ArrayRef(Parts).slice(LeafOf(Take->getIndices()), leavesOf(I.getType()).size()));
  if (const auto *Put = dyn_cast<InsertValueInst>(&I)) {
    copy(registersOf(I.getOperand(1)), Parts.begin() + LeafOf(Put->getIndices()));
    return Parts;
  }
  Value *Index = I.getOperand(I.getNumOperands() - 1);
  const auto *Fixed = dyn_cast<ConstantInt>(Index);
  const bool Inserts = isa<InsertElementInst>(I);
  Register Other = Inserts ? registersOf(I.getOperand(1))[0] : Parts[0];
  for (auto [Position, Part] : enumerate(Parts)) {
    if (Fixed && !Fixed->equalsInt(Position))
      continue;
    Register &Kept = Inserts ? Part : Other;
    const Register Given = Inserts ? Other : Part;
    Kept = Fixed ? Given
                 : select(widthOf(I.getType()),
                          compare(IsEqual, widthOf(Index->getType()), registersOf(Index)[0], constant(Position)), Given,
                          Kept, kindOf(I.getType()));
  }
  return Inserts ? Parts : Registers{Other};
}

Emitter::Registers Emitter::emitAddress(GetElementPtrInst &I) {
  SmallMapVector<Value *, APInt, 4> Terms;
  APInt Fixed(64, 0);
  if (I.getType()->isVectorTy() || !I.collectOffset(Layout, 64, Terms, Fixed))
    refuse("vectors of addresses");
  Register Address = offset(registersOf(I.getPointerOperand())[0], Fixed.getZExtValue());
  for (const auto &[Index, Scale] : Terms) {
    Register Count = resize(registersOf(Index)[0], widthOf(Index->getType()), 64, IsSigned);
    if (!Scale.isIntN(32))
      Count = integer(Op::Multiply, 64, Count, constant(Scale.getZExtValue()));
    Address = emit({Op::Advance, 64, 64, 0, 0, Address, Count, 0,
                    static_cast<uint32_t>(Scale.isIntN(32) ? Scale.getZExtValue() : 1)});
  }
  return {Address};
}

Emitter::Registers Emitter::emitAccess(Instruction &I) {
  const bool Stores = isa<StoreInst>(I);
  const Register Address = registersOf(getLoadStorePointerOperand(&I))[0];
  Registers Parts = Stores ? registersOf(I.getOperand(0)) : fresh(I.getType());
  for (auto [Part, Each] : zip(Parts, leavesOf(getLoadStoreType(&I)))) {
    const uint8_t Width = Layout.getTypeStoreSizeInBits(Each.Ty).getFixedValue();
    Part = emit({Stores ? Op::Store : Op::Load, Width, 64, kindOf(Each.Ty), 0, offset(Address, Each.Offset),
                 Stores ? Part : 0});
    if (!Stores)
      Part = resize(Part, Width, widthOf(Each.Ty));
  }
  return Parts;
}

Emitter::Registers Emitter::emitAtomic(AtomicRMWInst &I) {
  const uint8_t Width = widthOf(I.getType());
  const auto Apply = [&](Op Code, uint8_t Flags, bool Negates = false) {
    const Register Given = registersOf(I.getValOperand())[0];
    return Registers{
        emit({Op::Atomic, Width, 64, static_cast<uint8_t>(Flags | kindOf(I.getType())), 0,
              registersOf(I.getPointerOperand())[0], Negates ? integer(Op::Negate, Width, Given, 0, IsFloat) : Given, 0,
              static_cast<uint32_t>(Code)})};
  };
  switch (I.getOperation()) {
  case AtomicRMWInst::Xchg: return Apply(Op::Copy, 0);
  case AtomicRMWInst::Add: return Apply(Op::Add, 0);
  case AtomicRMWInst::Sub: return Apply(Op::Subtract, 0);
  case AtomicRMWInst::And: return Apply(Op::And, 0);
  case AtomicRMWInst::Or: return Apply(Op::Or, 0);
  case AtomicRMWInst::Xor: return Apply(Op::Xor, 0);
  case AtomicRMWInst::Max: return Apply(Op::Greatest, IsSigned);
  case AtomicRMWInst::Min: return Apply(Op::Least, IsSigned);
  case AtomicRMWInst::UMax:
  case AtomicRMWInst::FMax: return Apply(Op::Greatest, 0);
  case AtomicRMWInst::UMin:
  case AtomicRMWInst::FMin: return Apply(Op::Least, 0);
  case AtomicRMWInst::FAdd: return Apply(Op::FloatAdd, MayFuse);
  case AtomicRMWInst::FSub: return Apply(Op::FloatAdd, MayFuse, true);
  default: refuse("an atomic operation"); return {0};
  }
}

uint32_t Emitter::edge(BasicBlock &From, BasicBlock &To) {
  Edge Next;
  for (PHINode &Phi : To.phis()) {
    if (!Arrivals.contains(&Phi))
      Arrivals[&Phi] = fresh(Phi.getType());
    for (auto [Into, Given, Part] :
         zip(Arrivals[&Phi], registersOf(Phi.getIncomingValueForBlock(&From)), leavesOf(Phi.getType())))
      Next.Moves.push_back({Op::Copy, widthOf(Part.Ty), widthOf(Part.Ty), kindOf(Part.Ty), Into, Given});
  }
  Made.Edges.push_back(std::move(Next));
  Targets.push_back(&To);
  return Made.Edges.size() - 1;
}

Emitter::Registers Emitter::emitInstruction(Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::PHI: {
    Registers Parts;
    for (auto [Given, Part] : zip(Arrivals.lookup(cast<PHINode>(&I)), leavesOf(I.getType())))
      Parts.push_back(integer(Op::Copy, widthOf(Part.Ty), Given));
    return Parts;
  }
  case Instruction::Br: {
    const uint32_t Taken = edge(*I.getParent(), *I.getSuccessor(0));
    const bool Forks = I.getNumSuccessors() == 2;
    return {emit({.Code = Op::Branch,
                  .A = Forks ? registersOf(I.getOperand(0))[0] : constant(1),
                  .B = Taken,
                  .C = Forks ? edge(*I.getParent(), *I.getSuccessor(1)) : Taken})};
  }
  case Instruction::Ret:
  case Instruction::Unreachable: return {emit({Op::Stop})};
  case Instruction::Alloca:
    Made.Variables.push_back(
        {Space::Private, cast<AllocaInst>(I).getAllocationSize(Layout).value_or(TypeSize::getZero())});
    return {constant(addressOfObject(Made.Variables.size() - 1))};
  case Instruction::AtomicCmpXchg: {
    const uint8_t Width = widthOf(I.getOperand(1)->getType());
    const Register Expected = registersOf(I.getOperand(1))[0];
    const Register Found = emit({Op::Atomic, Width, 64, 0, 0, registersOf(I.getOperand(0))[0],
                                 registersOf(I.getOperand(2))[0], Expected, static_cast<uint32_t>(Op::Select)});
    return {Found, compare(IsEqual, Width, Found, Expected)};
  }
  case Instruction::AtomicRMW: return emitAtomic(cast<AtomicRMWInst>(I));
  case Instruction::Load:
  case Instruction::Store: return emitAccess(I);
  case Instruction::GetElementPtr: return emitAddress(cast<GetElementPtrInst>(I));
  case Instruction::Fence: return {};
  case Instruction::Call: return emitCall(cast<CallInst>(I));
  case Instruction::Select: return eachComponent(I, {Op::Select}, 3);
  case Instruction::Freeze:
  case Instruction::AddrSpaceCast: return registersOf(I.getOperand(0));
  case Instruction::BitCast: return emitBitCast(I);
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
  case Instruction::ExtractValue:
  case Instruction::InsertValue: return emitMove(I);
  default: return emitArithmetic(I);
  }
}

void Emitter::emitBlock(BasicBlock &Block) {
  Starts[&Block] = Made.Steps.size();
  for (Instruction &I : Block) {
    Line = lineOf(I);
    Registers Results = emitInstruction(I);
    Values[&I] = std::move(Results);
  }
}

void Emitter::emitBlocks(const LoopInfo &Loops, const Loop *Within, ArrayRef<BasicBlock *> Order) {
  for (BasicBlock *Block : Order) {
    const Loop *Inner = Loops.getLoopFor(Block);
    if (Inner == Within)
      emitBlock(*Block);
    else if (Inner && Inner->getHeader() == Block && Inner->getParentLoop() == Within)
      emitBlocks(Loops, Inner, Order);
  }
}

Kernel Emitter::run() {
  for (Argument &Parameter : Source.args()) {
    std::vector<Preset> &Parts =
        Made.Arguments.emplace_back(scalar::Parameter{.PointsToBytes = Parameter.getDereferenceableBytes() != 0}).Parts;
    for (auto [Into, Part] : zip(Values[&Parameter] = fresh(Parameter.getType()), leavesOf(Parameter.getType())))
      Parts.push_back({Into, static_cast<uint8_t>(Layout.getTypeStoreSize(Part.Ty)), Part.Offset});
  }
  const DominatorTree Dominators(Source);
  emitBlocks(LoopInfo(Dominators), nullptr, to_vector(ReversePostOrderTraversal<Function *>(&Source)));
  for (auto [Each, Target] : zip(Made.Edges, Targets))
    Each.Target = Starts[Target];
  return Made.Log.empty() ? std::move(Made) : Kernel{.Log = Made.Log};
}

} // namespace weft::compiler::scalar
