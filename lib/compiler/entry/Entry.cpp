// The entry point, and the loop over a range of groups.
#include "weft/compiler/entry/Entry.h"

#include "Boxes.h"
#include "ItemLoops.h"
#include "Refill.h"
#include "SegmentSwitch.h"
#include "weft/abi/Launch.h"
#include "weft/abi/Waiting.h"
#include "weft/compiler/barriers/Regions.h"
#include "weft/compiler/ir/Job.h"
#include "weft/compiler/ir/Objects.h"
#include "weft/compiler/ir/Routines.h"
#include "weft/compiler/plan/Plan.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace weft::compiler {
namespace {

/// The parameters of abi::KernelEntry.
enum EntryParameter : unsigned { LaunchRecord, FirstGroup, EndGroup, LocalArguments, Scratch, EntryParameterCount };

FunctionType *entryType(LLVMContext &Context, ArrayRef<Type *> Further = {}) {
  Type *Pointer = PointerType::getUnqual(Context), *Long = Type::getInt64Ty(Context);
  SmallVector<Type *> Types = {Pointer, Long, Long, Pointer, Pointer};
  Types.append(Further.begin(), Further.end());
  return FunctionType::get(Type::getVoidTy(Context), Types, false);
}

Value *loadAt(IRBuilder<> &B, Type *Ty, Value *Record, uint64_t Offset) {
  return B.CreateAlignedLoad(Ty, B.CreatePtrAdd(Record, B.getInt64(Offset)), Align(1));
}

/// The entry only unpacks the arguments. As parameters of a second function they can be `noalias`.
void emitUnpacking(Function &Groups, const abi::KernelDescription &Kernel) {
  Function &Entry = *Function::Create(entryType(Groups.getContext()), Function::ExternalLinkage, abi::EntrySymbol,
                                      Groups.getParent());
  Entry.setDoesNotThrow();
  IRBuilder<> B(BasicBlock::Create(Entry.getContext(), "", &Entry));
  SmallVector<Value *> Arguments(make_pointer_range(Entry.args()));
  Value *Block = loadAt(B, B.getPtrTy(), Arguments[LaunchRecord], offsetof(abi::Launch, Arguments));
  for (auto [Description, Parameter] : zip_equal(Kernel.Arguments, drop_begin(Groups.args(), EntryParameterCount))) {
    Type *Ty = Parameter.getType();
    Value *Address = nullptr;
    if (Description.Kind == abi::ArgumentKind::LocalPointer)
      Address = B.CreatePtrAdd(Arguments[LocalArguments], loadAt(B, B.getInt64Ty(), Block, Description.Offset));
    else if (Description.Kind == abi::ArgumentKind::Value && Ty->isPointerTy())
      Address = B.CreatePtrAdd(Block, B.getInt64(Description.Offset));
    Arguments.push_back(Address ? B.CreateAddrSpaceCast(Address, Ty) : loadAt(B, Ty, Block, Description.Offset));
  }
  B.CreateCall(&Groups, Arguments);
  B.CreateRetVoid();
}

class GroupLoop {
public:
  GroupLoop(const RegionGraph &Graph, const Plan &Chosen, Job &Work)
      : Graph(Graph), Chosen(Chosen), Work(Work), Model(*Graph.Regions.front().Body), M(*Model.getParent()),
        B(M.getContext()) {}

  Function &emit(abi::VariantDescription &Description) {
    createFunction();
    layOutScratch(Description);
    readLaunch();
    emitLoop();
    for (const Region &Each : Graph.Regions)
      Each.Body->eraseFromParent();
    for (const Segment &Each : Graph.Segments)
      Each.Body->eraseFromParent();
    const Pieces &Parts = Chosen.Parts;
    for (Function *Each : {Parts.Border, Parts.Bounds, Parts.ColumnPacker, Parts.RowPacker, Parts.Resumed})
      if (Each)
        Each->eraseFromParent();
    placeVariables();
    EliminateUnreachableBlocks(*Groups);
    return *Groups;
  }

private:
  bool mayWait() const { return !Graph.Segments.empty(); }

  void createFunction() {
    const unsigned Count = kernelArgumentCount(Model);
    Groups = Function::Create(entryType(M.getContext(), Model.getFunctionType()->params().take_front(Count)),
                              Function::InternalLinkage, "", M);
    Groups->setDoesNotThrow();
    Groups->setSubprogram(Model.getSubprogram());
    for (unsigned Index = 0; Index < Count; ++Index) {
      Argument *Parameter = Groups->getArg(EntryParameterCount + Index);
      AttrBuilder Attributes(M.getContext(), Model.getAttributes().getParamAttrs(Index));
      Parameter->addAttrs(Attributes);
      Parameter->setName(Model.getArg(Index)->getName());
      // A masked store to local memory rewrites the bytes around its own.
      if (Work.Request.Kernel.Arguments[Index].Kind == abi::ArgumentKind::LocalPointer)
        Parameter->removeAttr(Attribute::NoAlias);
      Current.KernelArguments.push_back(Parameter);
    }
    B.SetInsertPoint(newBlock("launch"));
  }

  /// Scratch holds the `local` variables, a margin, the state of a group that may wait, and then the frames.
  void layOutScratch(abi::VariantDescription &Description) {
    uint64_t End = 0;
    const auto Place = [&](GlobalVariable &Variable) {
      End = alignTo(End,
                    std::max(Variable.getAlign().value_or(M.getDataLayout().getPrefTypeAlign(Variable.getValueType())),
                             Align(64)));
      InScratch.emplace_back(&Variable, End);
      End += M.getDataLayout().getTypeAllocSize(Variable.getValueType());
    };
    for (GlobalVariable &Variable : M.globals())
      if (Variable.getAddressSpace() == LocalSpace)
        Place(Variable);
    const uint64_t Bytes = End;
    End = End ? alignTo(End, abi::MemoryAlignment) + abi::ScratchMargin : 0;
    if (mayWait()) {
      Description.MayWait = true;
      Description.WaitRecordOffset = End;
      WaitRecord = B.CreatePtrAdd(Groups->getArg(Scratch), B.getInt64(End));
      End += sizeof(abi::WaitRecord);
      for (GlobalVariable &Variable : M.globals())
        if (isGroupState(&Variable))
          Place(Variable);
    }
    const uint64_t FramesAt = alignTo(End, abi::MemoryAlignment);
    const uint64_t FrameBytes = alignTo(Graph.FrameBytes, abi::MemoryAlignment);
    Current.FrameBytes = Description.ScratchBytesPerVector = Graph.Regions.size() > 1 || mayWait() ? FrameBytes : 0;
    Description.FixedScratchBytes = FramesAt + FrameBytes - Current.FrameBytes;
    Current(Query::LocalVariableBytes) = B.getInt64(Bytes);
    Current(Query::Frame) = B.CreatePtrAdd(Groups->getArg(Scratch), B.getInt64(FramesAt));
  }

  Value *field(Query Q, uint64_t Offset, unsigned Dimension = 0) {
    return loadAt(B, parameter(Model, Q, Dimension)->getType(), Groups->getArg(LaunchRecord), Offset + 8 * Dimension);
  }

  void readLaunch() {
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
      for (auto [Q, Offset] : {std::pair(Query::GlobalOffset, offsetof(abi::Launch, GlobalOffset)),
                               std::pair(Query::GlobalSize, offsetof(abi::Launch, GlobalSize)),
                               std::pair(Query::EnqueuedSize, offsetof(abi::Launch, LocalSize)),
                               std::pair(Query::NumGroups, offsetof(abi::Launch, NumGroups))})
        Current(Q, Dimension) = field(Q, Offset, Dimension);
      if (Chosen.LocalSize[Dimension])
        Current(Query::EnqueuedSize, Dimension) = B.getInt32(Chosen.LocalSize[Dimension]);
      if (Work.Key.Facts.ZeroOffset)
        Current(Query::GlobalOffset, Dimension) = Constant::getNullValue(Current(Query::GlobalSize)->getType());
      Current(Query::LocalId, Dimension) = B.getInt32(0);
    }
    for (auto [Q, Offset] : {std::pair(Query::WorkDim, offsetof(abi::Launch, WorkDim)),
                             std::pair(Query::ProgramVariables, offsetof(abi::Launch, ProgramVariables)),
                             std::pair(Query::LocalArgumentBytes, offsetof(abi::Launch, LocalArgumentBytes)),
                             std::pair(Query::ScratchBytes, offsetof(abi::Launch, ScratchBytes))})
      Current(Q) = field(Q, Offset);
    Current(Query::LaneId) = B.getInt32(0);
    Current(Query::Launch) = Groups->getArg(LaunchRecord);
    Current(Query::LocalArguments) = B.CreatePtrToInt(Groups->getArg(LocalArguments), B.getInt64Ty());
    Current(Query::Scratch) = B.CreatePtrToInt(Groups->getArg(Scratch), B.getInt64Ty());
  }

  void emitLoop() {
    if (Chosen.Parts.Resumed)
      startParking(B, Current);
    // One division finds the first group, and counting finds the others.
    std::array<Value *, 3> FirstId{};
    Value *Rest = Groups->getArg(FirstGroup);
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension) {
      Value *Count = Current(Query::NumGroups, Dimension), *Wide = B.CreateZExt(Count, B.getInt64Ty());
      FirstId[Dimension] = B.CreateTrunc(Dimension < 2 ? B.CreateURem(Rest, Wide) : Rest, Count->getType());
      Rest = B.CreateUDiv(Rest, Wide);
    }
    BasicBlock *Before = B.GetInsertBlock(), *Header = newBlock("group"), *Latch = newBlock("next.group");
    B.CreateBr(Header);
    B.SetInsertPoint(Header);
    const auto Counter = [&](Value *First) {
      PHINode *Phi = B.CreatePHI(First->getType(), 2);
      Phi->addIncoming(First, Before);
      return Phi;
    };
    PHINode *Number = Counter(Groups->getArg(FirstGroup));
    const std::array Ids = {Counter(FirstId[0]), Counter(FirstId[1]), Counter(FirstId[2])};
    for (unsigned Dimension = 0; Dimension < 3; ++Dimension)
      enterGroup(Dimension, Ids[Dimension]);
    const Group Whole = Current;
    emitBoxes(B, Whole, Chosen, Work, [&](const Group &Box) {
      if (Chosen.Parts.RegisterRows > 1)
        return emitTiles(B, Model, Box, Chosen, Work);
      BasicBlock *After = newBlock("");
      Current = Box;
      emitRegions(After);
      B.SetInsertPoint(After);
    });
    Current = Whole;
    B.CreateBr(Latch);

    B.SetInsertPoint(Latch);
    Value *Carry = B.getTrue();
    for (auto [Dimension, Id] : enumerate(Ids)) {
      Value *Next = B.CreateAdd(Id, B.CreateZExt(Carry, Id->getType()));
      Carry = B.CreateICmpEQ(Next, Current(Query::NumGroups, Dimension));
      Id->addIncoming(B.CreateSelect(Carry, Constant::getNullValue(Id->getType()), Next), Latch);
    }
    Value *Next = B.CreateAdd(Number, B.getInt64(1));
    Number->addIncoming(Next, Latch);
    BasicBlock *Done = newBlock("done");
    B.CreateCondBr(B.CreateICmpULT(Next, Groups->getArg(EndGroup)), Header, Done);
    B.SetInsertPoint(Done);
    if (Chosen.Parts.Resumed)
      emitLastParkedVector(B, Current, Chosen, Work);
    // Only a fence makes streaming stores visible to the thread that learns that this one is done.
    if (any_of(instructions(*Groups), [](Instruction &I) { return I.hasMetadata(LLVMContext::MD_nontemporal); }))
      B.CreateFence(AtomicOrdering::SequentiallyConsistent);
    B.CreateRetVoid();
  }

  void enterGroup(unsigned Dimension, Value *Id) {
    Value *Whole = Current(Query::EnqueuedSize, Dimension), *Wide = B.CreateZExt(Whole, Id->getType());
    Value *Start = B.CreateMul(Id, Wide, "", /*HasNUW=*/true, /*HasNSW=*/!Work.Key.LargeIds);
    Value *Left = B.CreateSub(Current(Query::GlobalSize, Dimension), Start);
    Current(Query::GroupId, Dimension) = Id;
    Current(Query::GlobalId, Dimension) = B.CreateAdd(Start, Current(Query::GlobalOffset, Dimension));
    Current(Query::LocalSize, Dimension) =
        Chosen.LocalSize[Dimension]
            ? Whole
            : B.CreateTrunc(B.CreateBinaryIntrinsic(Intrinsic::umin, Wide, Left), B.getInt32Ty());
  }

  void emitRegions(BasicBlock *Finished) {
    const auto Blocks =
        to_vector(map_range(Graph.Regions, [&](const Region &Each) { return newBlock(Each.Body->getName()); }));
    SwitchInst *Resume = mayWait() ? takePlace(Blocks.front()) : nullptr;
    if (!Resume)
      B.CreateBr(Blocks.front());
    for (auto [Each, Block] : zip_equal(Graph.Regions, Blocks)) {
      B.SetInsertPoint(Block);
      const bool Branches = Each.Successors.size() > 1;
      if (Branches)
        B.CreateStore(B.getInt32(Region::Done), Graph.Next);
      if (Each.Segments.empty())
        emitItemLoops(B, *Each.Body, Current, Chosen, Work);
      else
        emitWaitingRegion(Each, *Resume, Finished);
      B.SetCurrentDebugLocation({});
      const auto BlockOf = [&](unsigned Number) { return Number == Region::Done ? Finished : Blocks[Number]; };
      const bool MayFinish = Each.Successors.empty() || is_contained(Each.Successors, Region::Done);
      BasicBlock *Default = MayFinish ? Finished : Blocks[Each.Successors.back()];
      if (!Branches) {
        B.CreateBr(Default);
        continue;
      }
      SwitchInst *Switch = B.CreateSwitch(B.CreateLoad(B.getInt32Ty(), Graph.Next), Default);
      for (unsigned Number : Each.Successors)
        if (BlockOf(Number) != Default)
          Switch->addCase(B.getInt32(Number), BlockOf(Number));
    }
  }

  Value *waitField(uint64_t Offset) { return B.CreatePtrAdd(WaitRecord, B.getInt64(Offset)); }

  /// Goes to where the group last waited. Its place is zero from now on, unless it waits again.
  SwitchInst *takePlace(BasicBlock *Start) {
    Value *Field = waitField(offsetof(abi::WaitRecord, Place)), *Place = B.CreateLoad(B.getInt32Ty(), Field);
    B.CreateStore(B.getInt32(0), Field);
    return B.CreateSwitch(Place, Start);
  }

  /// Gives each work-item a turn, and leaves the group for now if any still waits.
  void emitWaitingRegion(const Region &Whole, SwitchInst &Resume, BasicBlock *Leave) {
    BasicBlock *Before = B.GetInsertBlock(), *Turns = newBlock("turns"), *Waits = newBlock("waits"),
               *Passed = newBlock("");
    ConstantInt *Place = B.getInt32(Resume.getNumCases() + 1);
    Resume.addCase(Place, Turns);
    B.CreateBr(Turns);
    B.SetInsertPoint(Turns);
    PHINode *IsFresh = B.CreatePHI(B.getInt1Ty(), 2);
    IsFresh->addIncoming(B.getTrue(), Before);
    IsFresh->addIncoming(B.getFalse(), Resume.getParent());
    Value *OneByOne = B.CreateLoad(B.getInt32Ty(), waitField(offsetof(abi::WaitRecord, OneByOne)));
    Value *Waiting = emitTurns(B, Graph, Whole, {IsFresh, B.CreateIsNotNull(OneByOne)}, Current, Chosen, Work);
    B.CreateCondBr(B.CreateIsNull(Waiting), Passed, Waits);
    B.SetInsertPoint(Waits);
    B.CreateStore(Place, waitField(offsetof(abi::WaitRecord, Place)));
    B.CreateStore(Waiting, waitField(offsetof(abi::WaitRecord, Items)));
    B.CreateBr(Leave);
    B.SetInsertPoint(Passed);
  }

  /// Gives each variable its place in Scratch, or else a register.
  void placeVariables() {
    B.SetInsertPoint(Groups->getEntryBlock().begin());
    Value *Locals = B.CreateAddrSpaceCast(Groups->getArg(Scratch), B.getPtrTy(LocalSpace));
    SmallVector<std::pair<GlobalVariable *, Value *>> Places;
    for (auto [Variable, Offset] : InScratch)
      Places.emplace_back(
          Variable, B.CreatePtrAdd(isGroupState(Variable) ? Groups->getArg(Scratch) : Locals, B.getInt64(Offset)));
    for (GlobalVariable &Variable : M.globals())
      if (isGroupState(&Variable) && !mayWait())
        Places.emplace_back(&Variable, B.CreateAlloca(Variable.getValueType()));
    for (auto [Variable, Place] : Places) {
      Variable->removeDeadConstantUsers();
      convertUsersOfConstantsToInstructions(Variable);
      Variable->replaceAllUsesWith(Place);
      Variable->eraseFromParent();
    }
  }

  BasicBlock *newBlock(const Twine &Name) { return BasicBlock::Create(M.getContext(), Name, Groups); }

  const RegionGraph &Graph;
  const Plan &Chosen;
  Job &Work;
  Function &Model; ///< Has the parameters that all regions have.
  Module &M;
  IRBuilder<> B;
  Function *Groups = nullptr;
  Group Current;
  SmallVector<std::pair<GlobalVariable *, uint64_t>> InScratch;
  Value *WaitRecord = nullptr;
};

} // namespace

void emitEntry(const RegionGraph &Graph, const Plan &Chosen, Job &Work, abi::VariantDescription &Description) {
  Function &Groups = GroupLoop(Graph, Chosen, Work).emit(Description);
  // Profilers show this name. The suffix keeps it apart from those of the C library.
  Groups.setName(Work.Request.Kernel.Name + ".kernel");
  emitUnpacking(Groups, Work.Request.Kernel);
  eraseUnusedRoutines(*Groups.getParent());
}

} // namespace weft::compiler
