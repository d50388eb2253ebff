// LLVM's own forms will not do: its text and bitcode number things across the module, and its structural hash leaves
// much out.
#include "KernelDigests.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/xxhash.h>

using namespace llvm;

namespace weft::compiler {
namespace {

using Digest = decltype(abi::KernelDigest::Value);

/// What one digest is taken of. Whoever adds a list of varying length adds that length first.
class Record {
public:
  template <class... Ts> void add(const Ts &...Parts) { (addPart(Parts), ...); }

  Digest digest() const {
    const XXH128_hash_t Hash = xxh3_128bits({reinterpret_cast<const uint8_t *>(Words.data()), Words.size_in_bytes()});
    return {Hash.low64, Hash.high64};
  }

  /// What has an identity is numbered in order of appearance.
  DenseMap<const void *, unsigned> Numbers;

private:
  template <class T>
    requires std::is_integral_v<T> || std::is_enum_v<T>
  void addPart(T Number) {
    Words.push_back(static_cast<uint64_t>(Number));
  }
  template <class T> void addPart(ArrayRef<T> List) {
    addPart(List.size());
    for (const T &Element : List)
      addPart(Element);
  }
  void addPart(const Digest &Part) { Words.append(Part.begin(), Part.end()); }
  void addPart(MaybeAlign Alignment) { addPart(encode(Alignment)); }
  void addPart(const APInt &Bits) { addPart(ArrayRef(Bits.getRawData(), Bits.getNumWords())); }
  void addPart(StringRef Text) {
    addPart(Text.size());
    const size_t Start = Words.size();
    Words.resize(Start + divideCeil(Text.size(), sizeof(uint64_t)));
    copy(Text, reinterpret_cast<char *>(Words.data() + Start));
  }

  SmallVector<uint64_t, 32> Words;
};

class Digester {
public:
  explicit Digester(const Module &M) : M(M) {
    M.getContext().getMDKindNames(MetadataKinds);
    M.getContext().getSyncScopeNames(Scopes);
  }

  /// Whether no digest so far has left anything out.
  bool isComplete() const { return Complete; }

  Digest ofKernel(const Function &Kernel) {
    Record Whole;
    Whole.add(M.getDataLayoutStr(), of(&Kernel));
    return Whole.digest();
  }

private:
  /// Describes each thing once. One that contains itself has no digest.
  template <class Describe> Digest once(const void *Thing, Describe Into) {
    if (const auto [Place, IsNew] = Known.try_emplace(Thing); !IsNew) {
      Complete &= Place->second.has_value();
      return Place->second.value_or(Digest{});
    }
    Record Parts;
    Into(Parts);
    return Known[Thing].emplace(Parts.digest());
  }

  /// The names of structs are left out: they are numbered across the module, and decide nothing.
  Digest of(const Type *T) {
    return once(T, [&](Record &Out) {
      Out.add(T->getTypeID(), T->getNumContainedTypes());
      for (const Type *Part : T->subtypes())
        Out.add(of(Part));
      if (T->isIntegerTy())
        Out.add(T->getIntegerBitWidth());
      else if (T->isPointerTy())
        Out.add(T->getPointerAddressSpace());
      else if (T->isArrayTy())
        Out.add(T->getArrayNumElements());
      else if (T->isFunctionTy())
        Out.add(T->isFunctionVarArg());
      else if (const auto *Vector = dyn_cast<FixedVectorType>(T))
        Out.add(Vector->getNumElements());
      else if (const auto *Struct = dyn_cast<StructType>(T))
        Out.add(Struct->isPacked(), Struct->isOpaque());
      else if (const auto *Special = dyn_cast<TargetExtType>(T))
        Out.add(Special->getName(), Special->int_params());
      else
        Complete &= T->isVoidTy() || T->isFloatingPointTy() || T->isLabelTy() || T->isMetadataTy();
    });
  }

  Digest of(AttributeList List) {
    return once(List.getRawPointer(), [&](Record &Out) {
      for (const AttributeSet Set : List) {
        Out.add(Set.getNumAttributes());
        for (const Attribute One : Set) {
          Out.add(One.isTypeAttribute());
          if (One.isTypeAttribute())
            Out.add(One.getKindAsEnum(), of(One.getValueAsType()));
          else
            Out.add(One.getAsString());
        }
      }
    });
  }

  Digest of(const Constant *C) {
    return once(C, [&](Record &Out) {
      Out.add(C->getValueID(), of(C->getType()), C->getRawSubclassOptionalData());
      if (const auto *Symbol = dyn_cast<GlobalObject>(C))
        return addSymbol(*Symbol, Out);
      if (const auto *Integer = dyn_cast<ConstantInt>(C))
        Out.add(Integer->getValue());
      else if (const auto *Float = dyn_cast<ConstantFP>(C))
        Out.add(Float->getValueAPF().bitcastToAPInt());
      else if (const auto *Data = dyn_cast<ConstantDataSequential>(C))
        Out.add(Data->getRawDataValues());
      else if (const auto *Address = dyn_cast<GEPOperator>(C); Address && !Address->getInRange())
        Out.add(Address->getOpcode(), of(Address->getSourceElementType()));
      else if (const auto *Expression = dyn_cast<ConstantExpr>(C))
        addPlainOpcode(Expression->getOpcode(), Out);
      else
        Complete &= isa<ConstantAggregate, ConstantAggregateZero, ConstantPointerNull, UndefValue>(C);
      addOperands(*C, Out);
    });
  }

  void addSymbol(const GlobalObject &Symbol, Record &Out) {
    // Literals are numbered across the module, and their addresses mean nothing. Other symbols differ by name.
    const auto *Variable = dyn_cast<GlobalVariable>(&Symbol);
    if (Variable && Variable->isConstant() && Variable->hasPrivateLinkage() && Variable->hasGlobalUnnamedAddr())
      Out.add(0, Symbol.getName().rtrim(".0123456789"));
    else
      Out.add(Symbol.hasName() ? 0 : ++UnnamedSymbols, Symbol.getName());
    Out.add(of(Symbol.getValueType()), Symbol.getLinkage(), Symbol.getVisibility(), Symbol.getUnnamedAddr(),
            Symbol.getThreadLocalMode(), Symbol.getSection(), Symbol.isDeclaration());
    addAttachments(Symbol, Out);
    if (Variable) {
      Out.add(Variable->getAlign(), Variable->isConstant(), Variable->isExternallyInitialized(),
              Variable->getAttributes().getAsString());
      addOperands(*Variable, Out);
    } else if (const auto *F = dyn_cast<Function>(&Symbol); F && F->getNumOperands() == 0 && !F->hasGC()) {
      Out.add(F->getAlign(), F->getCallingConv(), of(F->getAttributes()));
      addBody(*F, Out);
    } else {
      Complete = false;
    }
  }

  void addBody(const Function &F, Record &Out) {
    const auto Number = [&](const Value &Local) { Out.Numbers.try_emplace(&Local, Out.Numbers.size()); };
    for_each(F.args(), Number);
    for_each(F, Number);
    for_each(instructions(F), Number);
    for (const Instruction &I : instructions(F)) {
      Complete &= !I.hasDbgRecords();
      Out.add(I.getOpcode(), of(I.getType()), I.getRawSubclassOptionalData());
      addOperands(I, Out);
      addSpecialState(I, Out);
      addAttachments(I, Out);
    }
  }

  /// For an operation that its type, flags and operands describe in full.
  void addPlainOpcode(unsigned Opcode, Record &Out) {
    using enum Instruction::OtherOps;
    using enum Instruction::TermOps;
    Out.add(Opcode);
    Complete &= Instruction::isUnaryOp(Opcode) || Instruction::isBinaryOp(Opcode) || Instruction::isCast(Opcode) ||
                is_contained<unsigned>({Ret, Br, Unreachable, Select, ExtractElement, InsertElement, Freeze}, Opcode);
  }

  template <class Access> void addAccess(const Access &I, Record &Out) {
    Out.add(MaybeAlign(I.getAlign()), I.isVolatile(), Scopes[I.getSyncScopeID()]);
  }

  void addSpecialState(const Instruction &I, Record &Out) {
    if (const auto *Load = dyn_cast<LoadInst>(&I)) {
      addAccess(*Load, Out);
      Out.add(Load->getOrdering());
    } else if (const auto *Store = dyn_cast<StoreInst>(&I)) {
      addAccess(*Store, Out);
      Out.add(Store->getOrdering());
    } else if (const auto *Update = dyn_cast<AtomicRMWInst>(&I)) {
      addAccess(*Update, Out);
      Out.add(Update->getOrdering(), Update->getOperation());
    } else if (const auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&I)) {
      addAccess(*Exchange, Out);
      Out.add(Exchange->getSuccessOrdering(), Exchange->getFailureOrdering(), Exchange->isWeak());
    } else if (const auto *Fence = dyn_cast<FenceInst>(&I)) {
      Out.add(Fence->getOrdering(), Scopes[Fence->getSyncScopeID()]);
    } else if (const auto *Alloca = dyn_cast<AllocaInst>(&I)) {
      Out.add(of(Alloca->getAllocatedType()), MaybeAlign(Alloca->getAlign()));
    } else if (const auto *Address = dyn_cast<GetElementPtrInst>(&I)) {
      Out.add(of(Address->getSourceElementType()));
    } else if (const auto *Comparison = dyn_cast<CmpInst>(&I)) {
      Out.add(Comparison->getPredicate());
    } else if (const auto *Call = dyn_cast<CallInst>(&I); Call && !Call->hasOperandBundles()) {
      Out.add(of(Call->getFunctionType()), of(Call->getAttributes()), Call->getCallingConv(), Call->getTailCallKind());
    } else if (const auto *Phi = dyn_cast<PHINode>(&I)) {
      for (const Value *Block : Phi->blocks())
        addValue(Block, Out);
    } else if (const auto *Switch = dyn_cast<SwitchInst>(&I)) {
      for (const auto &Case : Switch->cases())
        Out.add(of(Case.getCaseValue()));
    } else if (const auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
      Out.add(Shuffle->getShuffleMask());
    } else if (const auto *Extraction = dyn_cast<ExtractValueInst>(&I)) {
      Out.add(Extraction->getIndices());
    } else if (const auto *Insertion = dyn_cast<InsertValueInst>(&I)) {
      Out.add(Insertion->getIndices());
    } else {
      addPlainOpcode(I.getOpcode(), Out);
    }
  }

  void addOperands(const User &Of, Record &Out) {
    Out.add(Of.getNumOperands());
    for (const Value *Operand : Of.operand_values())
      addValue(Operand, Out);
  }

  void addValue(const Value *V, Record &Out) {
    Out.add(V->getValueID());
    if (const auto *C = dyn_cast<Constant>(V))
      Out.add(of(C));
    else if (const auto *Wrapped = dyn_cast<MetadataAsValue>(V))
      addMetadata(Wrapped->getMetadata(), Out);
    else if (const auto Local = Out.Numbers.find(V); Local != Out.Numbers.end())
      Out.add(Local->second);
    else
      Complete = false;
  }

  template <class Holder> void addAttachments(const Holder &Of, Record &Out) {
    SmallVector<std::pair<unsigned, MDNode *>> Attached;
    Of.getAllMetadata(Attached);
    Out.add(Attached.size());
    for (const auto &[Kind, Node] : Attached) {
      Out.add(MetadataKinds[Kind]);
      addMetadata(Node, Out);
    }
  }

  void addMetadata(const Metadata *Data, Record &Out) {
    Out.add(Data ? Data->getMetadataID() + 1 : 0);
    if (const auto *Text = dyn_cast_or_null<MDString>(Data))
      Out.add(Text->getString());
    else if (const auto *Wrapped = dyn_cast_or_null<ValueAsMetadata>(Data))
      addValue(Wrapped->getValue(), Out);
    else if (const auto *Tuple = dyn_cast_or_null<MDTuple>(Data))
      addTuple(*Tuple, Out);
    else
      Complete &= !Data;
  }

  void addTuple(const MDTuple &Tuple, Record &Out) {
    const auto [Place, IsNew] = Out.Numbers.try_emplace(&Tuple, Out.Numbers.size());
    Out.add(Place->second);
    if (!IsNew)
      return;
    // The numbers would not show that two functions share a node.
    if (Tuple.isDistinct())
      Complete &= DistinctNodes.insert(&Tuple).second;
    Out.add(Tuple.isDistinct(), Tuple.getNumOperands());
    for (const Metadata *Operand : Tuple.operands())
      addMetadata(Operand, Out);
  }

  const Module &M;
  SmallVector<StringRef> MetadataKinds, Scopes;
  DenseMap<const void *, std::optional<Digest>> Known;
  DenseSet<const MDTuple *> DistinctNodes;
  unsigned UnnamedSymbols = 0;
  bool Complete = true;
};

} // namespace

std::vector<abi::KernelDigest> digestKernels(const Module &M, const abi::ProgramDescription &Program) {
  if (Program.HasDebugInfo)
    return {};
  Digester Digests(M);
  std::vector<abi::KernelDigest> Result;
  for (const auto *Kernels : {&Program.Kernels, &Program.Blocks})
    for (const abi::KernelDescription &Kernel : *Kernels)
      Result.push_back({Kernel.Name, Digests.ofKernel(*M.getFunction(Kernel.Name))});
  if (!Digests.isComplete())
    return {};
  return Result;
}

} // namespace weft::compiler
