// What all checks share: the table of sites, and the code that reads the launch's records or calls the runtime.
#pragma once

#include "weft/abi/CheckTable.h"
#include "weft/abi/CheckedLaunch.h"
#include "weft/abi/Checks.h"

#include <llvm/IR/IRBuilder.h>

namespace llvm {
class DIFile;
} // namespace llvm

namespace weft::compiler {

/// Takes an abi::Service, a site's number and any integers. It stands for a call of the runtime until connectChecks.
inline constexpr llvm::StringRef ServiceCall = "weft.check.service";

llvm::CallInst *callByName(llvm::IRBuilderBase &B, const llvm::Twine &Name, llvm::Type *Result,
                           llvm::ArrayRef<llvm::Value *> Arguments);

/// Loads a field that stays the same while the kernel runs.
llvm::Value *loadField(llvm::IRBuilderBase &B, llvm::Type *Ty, llvm::Value *Record, uint64_t Offset);

/// Makes an instruction without a result run only where the condition holds.
void predicate(llvm::Instruction &I, llvm::Value *Condition);

class Probes {
public:
  Probes(llvm::Function &Kernel, uint32_t Checks, bool LargeObjects);

  llvm::Function &Kernel;
  abi::CheckTable Table;
  /// Else every argument points to the start of its object, which is within abi::SmallObjectLimit.
  const bool LargeObjects;

  bool asks(abi::Check Which) const { return abi::includes(Table.Checks, Which); }
  bool asksAnyOf(uint32_t Checks) const { return (Table.Checks & Checks) != 0; }

  /// Gives the site the instruction's place in the source, and returns its number.
  uint32_t addSite(const llvm::Instruction &At, abi::CheckSite Site);

  static void call(llvm::IRBuilderBase &B, abi::Service Which, uint32_t Site,
                   llvm::ArrayRef<llvm::Value *> Operands = {});
  /// Splits the block, and gives the end of one that runs where the condition holds.
  static llvm::Instruction *seldom(llvm::Value *Condition, llvm::Instruction &Before);
  /// Reports a fault before the instruction where the condition holds. This splits the block.
  static void faultIf(llvm::Value *Condition, llvm::Instruction &Before, uint32_t Site,
                      llvm::ArrayRef<llvm::Value *> Operands = {});

  /// A field of an object's abi::ObjectBounds. That of a constant object is loaded once, at the kernel's start.
  /// Fewer Bits give its low part.
  llvm::Value *bound(llvm::IRBuilderBase &B, llvm::Value *Object, uint64_t Field, unsigned Bits = 64);
  /// Calls abi::CheckedLaunch::Locate.
  llvm::Value *locate(llvm::IRBuilderBase &B, llvm::Value *Address);

  /// The first instruction of the program's own code.
  llvm::Instruction &start() const { return *Start; }

  /// Ends the work on the kernel.
  void exportTable();

private:
  struct Source {
    std::string Path;
    llvm::DenseMap<uint64_t, llvm::StringRef> Lines;
  };

  uint32_t frameOf(const llvm::DILocation *Place);
  const Source &sourceOf(const llvm::DIFile &File);

  llvm::Instruction *Start;
  llvm::Value *Launch;
  llvm::Instruction *Objects;
  llvm::DenseMap<std::tuple<llvm::Value *, uint64_t, unsigned>, llvm::Value *> Bounds;
  llvm::DenseMap<const llvm::DILocation *, uint32_t> Frames;
  llvm::DenseMap<const llvm::DIFile *, Source> Sources;
};

} // namespace weft::compiler
