#include "weft/compiler/barriers/Regions.h"

#include "Frame.h"
#include "weft/compiler/ir/Intrinsics.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Passes.h"
#include "weft/compiler/ir/ShapeAnalysis.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// Copies all that one cut reaches before the next into a function of its own.
class RegionBuilder {
public:
  RegionBuilder(Function &Kernel, const Cuts &Places, Frame &Values, unsigned Number)
      : Kernel(Kernel), Places(Places), Values(Values), Number(Number), B(Kernel.getContext()) {
    Result.Body = Function::Create(Kernel.getFunctionType(), Function::ExternalLinkage, "region." + Twine(Number),
                                   Kernel.getParent());
    Result.Body->setAttributes(Kernel.getAttributes());
    for (auto [From, To] : zip_equal(Kernel.args(), Result.Body->args())) {
      To.setName(From.getName());
      Copies[&From] = &To;
    }
  }

  Region build(GlobalVariable *Next, const Slot *Alive) {
    Prologue = newBlock();
    B.SetInsertPoint(Prologue);
    if (Alive)
      skipItemsThatLeft(*Alive);
    B.CreateBr(copyBlocks(Alive));
    connectValues();
    removeTrivialPhis();
    finishExits(Next);
    return Result;
  }

private:
  struct Exit {
    BasicBlock *Block;
    unsigned Target;
    /// Each placeholder holds the value that belongs in the slot.
    SmallVector<std::pair<const Slot *, Instruction *>> Saves;
  };

  BasicBlock *newBlock() { return BasicBlock::Create(Kernel.getContext(), "", Result.Body); }

  void skipItemsThatLeft(const Slot &Alive) {
    if (Number == 0) {
      Alive.store(B, B.getTrue());
      return;
    }
    BasicBlock *Left = newBlock();
    ReturnInst::Create(Kernel.getContext(), Left);
    Prologue = newBlock();
    B.CreateCondBr(Alive.load(B), Prologue, Left);
    B.SetInsertPoint(Prologue);
  }

  /// The copies still refer to the kernel's values.
  BasicBlock *copyBlocks(const Slot *Alive) {
    SetVector<BasicBlock *> Blocks;
    Blocks.insert(Places.Starts[Number]);
    for (size_t Index = 0; Index < Blocks.size(); ++Index) {
      BasicBlock *Copy = newBlock();
      Copies[Blocks[Index]] = Copy;
      for (Instruction &I : *Blocks[Index]) {
        Instruction *Clone = I.clone();
        Clone->insertInto(Copy, Copy->end());
        Clone->setName(I.getName());
        Copies[&I] = Clone;
        Unconnected.push_back(Clone);
      }
      Instruction *End = Copy->getTerminator();
      if (isa<ReturnInst>(End)) {
        Result.Successors.push_back(Region::Done);
        if (IRBuilder<> AtEnd(End); Alive)
          Alive->store(AtEnd, AtEnd.getFalse());
      } else if (Places.Starts.contains(End->getSuccessor(0))) {
        End->setSuccessor(0, addExit(find(Places.Starts, End->getSuccessor(0)) - Places.Starts.begin()));
      } else {
        Blocks.insert_range(successors(Blocks[Index]));
      }
    }
    for (Exit &Each : Exits)
      for (Instruction *I : Values.savedAt(Each.Target))
        if (Copies.contains(I)) {
          Unconnected.push_back(new FreezeInst(I, "", Each.Block->getTerminator()->getIterator()));
          Each.Saves.emplace_back(&Values.slotOf(I), Unconnected.back());
        }
    return cast<BasicBlock>(Copies[Blocks.front()]);
  }

  BasicBlock *addExit(unsigned Target) {
    Result.Successors.push_back(Target);
    Exits.push_back({newBlock(), Target});
    ReturnInst::Create(Kernel.getContext(), Exits.back().Block);
    return Exits.back().Block;
  }

  /// The value as it was when the region started.
  Value *restore(Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I)
      return isa<Argument>(V) ? Copies.lookup(V) : V;
    if (Value *Known = Restored.lookup(I))
      return Known;
    B.SetInsertPoint(Prologue->getTerminator());
    if (!Values.isRecomputed(I))
      return Restored[I] = Loaded[&Values.slotOf(I)] = Values.slotOf(I).load(B);
    Instruction *Clone = I->clone();
    for (Use &Operand : Clone->operands())
      Operand = restore(Operand);
    return Restored[I] = B.Insert(Clone, I->getName());
  }

  void connectValues() {
    // A value that is both restored and made again needs phis, and those need the finished graph.
    MapVector<Instruction *, SmallVector<Use *>> Ambiguous;
    for (Instruction *Clone : Unconnected) {
      if (auto *Phi = dyn_cast<PHINode>(Clone)) {
        Phi->removeIncomingValueIf([&](unsigned Index) { return !Copies.contains(Phi->getIncomingBlock(Index)); });
        for (unsigned Index = 0; Index < Phi->getNumIncomingValues(); ++Index)
          Phi->setIncomingBlock(Index, cast<BasicBlock>(Copies[Phi->getIncomingBlock(Index)]));
      }
      for (Use &Operand : Clone->operands()) {
        Value *Copy = Copies.lookup(Operand);
        auto *Source = dyn_cast<Instruction>(Operand);
        if (Source && Copy && Values.isAvailableAt(Number, Source) &&
            (isa<PHINode>(Clone) || cast<Instruction>(Copy)->getParent() != Clone->getParent()))
          Ambiguous[Source].push_back(&Operand);
        else
          Operand = Copy ? Copy : restore(Operand);
      }
    }
    for (auto &[Source, Uses] : Ambiguous) {
      SSAUpdater Updater;
      Updater.Initialize(Source->getType(), Source->getName());
      Updater.AddAvailableValue(Prologue, restore(Source));
      Updater.AddAvailableValue(cast<Instruction>(Copies[Source])->getParent(), Copies[Source]);
      for (Use *Operand : Uses)
        Updater.RewriteUse(*Operand);
    }
  }

  void removeTrivialPhis() {
    for (BasicBlock &Block : *Result.Body)
      for (PHINode &Phi : make_early_inc_range(Block.phis()))
        if (Value *Only = Phi.hasConstantValue()) {
          Phi.replaceAllUsesWith(Only);
          Phi.eraseFromParent();
        }
  }

  void finishExits(GlobalVariable *Next) {
    for (Exit &Each : Exits) {
      B.SetInsertPoint(Each.Block->getTerminator());
      for (auto [Place, Placeholder] : Each.Saves) {
        if (Value *V = Placeholder->getOperand(0); V != Loaded.lookup(Place) && !isa<UndefValue>(V))
          Place->store(B, V);
        Placeholder->eraseFromParent();
      }
      if (Result.Successors.size() > 1)
        B.CreateStore(B.getInt32(Each.Target), Next);
    }
  }

  Function &Kernel;
  const Cuts &Places;
  Frame &Values;
  unsigned Number;
  IRBuilder<> B;
  Region Result;
  BasicBlock *Prologue = nullptr;
  DenseMap<Value *, Value *> Copies, Restored;
  DenseMap<const Slot *, Value *> Loaded;
  SmallVector<Instruction *> Unconnected;
  SmallVector<Exit> Exits;
};

} // namespace

RegionGraph cutAtBarriers(Function &Kernel, const CutOptions &Options, Passes &Run, Job &Work) {
  const auto &[Lanes, PrivateBytes, OnlyAtBarriers] = Options;
  if (none_of(instructions(Kernel), synchronizesGroup))
    return {.Regions = {{&Kernel, {Region::Done}}}, .FrameBytes = PrivateBytes};

  lowerGroupCollectives(Kernel, Lanes.Width);
  Structure Graph(Kernel);
  const ShapeAnalysis InGroup(Graph), InVector(Graph, Lanes);
  const Cuts Places = placeCuts(Graph, InGroup, OnlyAtBarriers || !Work.allows(Rule::GroupControl));
  Frame Values(Kernel, Places, InGroup, InVector, Lanes.Width, PrivateBytes);
  const Slot *Alive =
      Places.ItemsMayLeaveEarly ? &Values.addSlot(Slot::Kind::Lane, Type::getInt1Ty(Kernel.getContext())) : nullptr;

  RegionGraph Result{.Next = makeGroupState(Kernel, Type::getInt32Ty(Kernel.getContext())),
                     .FrameBytes = Values.bytes()};
  for (unsigned Number = 0; Number < Places.Starts.size(); ++Number) {
    Result.Regions.push_back(RegionBuilder(Kernel, Places, Values, Number).build(Result.Next, Alive));
    Function &Body = *Result.Regions.back().Body;
    for (BasicBlock &Block : make_early_inc_range(Body))
      MergeBlockIntoPredecessor(&Block);
    Run.tidy(Body);
    Run.normalize(Body);
  }
  Work.remark(Twine(Result.Regions.size()) + " regions between barriers, " + Twine(Values.bytes() - PrivateBytes) +
              " bytes saved for each vector");
  Result.Regions.front().Body->setSubprogram(Kernel.getSubprogram());
  Kernel.eraseFromParent();
  return Result;
}

} // namespace weft::compiler
