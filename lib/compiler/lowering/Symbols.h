#pragma once

#include "weft/abi/Semantics.h"

#include <llvm/Support/Error.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include <functional>
#include <map>
#include <memory>
#include <vector>

namespace llvm {
class GlobalObject;
class GlobalVariable;
} // namespace llvm

namespace weft::compiler {

/// A function that is ready to be inlined.
struct Body {
  llvm::Function *Source = nullptr;
  bool IsBuiltin = false;
  std::vector<llvm::BasicBlock *> Order; ///< The reachable blocks, in reverse post-order.
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Position;
  std::vector<bool> StartsCycle;
  bool Reducible = true;
};

/// Finds the program's and the library's functions and variables, reading each only when it is first needed, and
/// gives them their counterparts in the lowered module. This takes the place of linking.
class Symbols final : llvm::ValueMaterializer {
public:
  Symbols(llvm::Module &Program, llvm::Module &Lowered, bool HasFma, const abi::Semantics &Meaning);
  ~Symbols();

  /// Gives null for one that neither defines.
  llvm::Expected<const Body *> bodyOf(llvm::Function &F);

  /// The same constant in the lowered module, where a program-scope variable is still a declaration with its offset.
  llvm::Constant *import(llvm::Constant &C);

  /// If set, it sees each of the program's own functions first.
  std::function<void(llvm::Function &)> BeforePreparing, BeforePreparingBuiltin;

private:
  llvm::Value *materialize(llvm::Value *V) override;
  llvm::GlobalObject *definitionOf(llvm::GlobalObject &Symbol);
  llvm::GlobalVariable *importVariable(llvm::GlobalVariable &Variable);
  Body prepare(llvm::Function &F) const;

  llvm::Module &Program;
  llvm::Module &Lowered;
  bool HasFma;
  const abi::Semantics &Meaning;
  llvm::DenseMap<const char *, std::unique_ptr<llvm::Module>> LibraryPieces;
  std::map<const llvm::Function *, Body> Bodies;
  llvm::DenseMap<const llvm::GlobalObject *, llvm::GlobalObject *> Definitions;
  llvm::DenseMap<const llvm::GlobalVariable *, llvm::GlobalVariable *> Variables;
  llvm::ValueToValueMapTy Constants;
  llvm::ValueMapper Mapper;
};

} // namespace weft::compiler
