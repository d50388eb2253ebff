#pragma once

#include "weft/abi/CheckTable.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SparseBitVector.h>

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace weft::abi {
struct KernelDescription;
} // namespace weft::abi

namespace weft::compiler {

/// The objects that a value may have come from.
struct Targets {
  llvm::SparseBitVector<> Objects;
  /// It may have passed through memory or an integer, so that only its address tells which of them it came from.
  bool IsVague = false;

  bool mayBeUnknown() const { return Objects.empty() || Objects.test(abi::UnknownObject); }
  /// The one known object, or else abi::UnknownObject.
  uint32_t single() const { return Objects.count() == 1 ? Objects.find_first() : abi::UnknownObject; }
  /// Returns whether that added anything.
  bool add(const Targets &Other) {
    const bool BecomesVague = Other.IsVague && !IsVague;
    IsVague |= BecomesVague;
    return (Objects |= Other.Objects) || BecomesVague;
  }
};

/// Lists a kernel's objects, and follows their addresses through values, integers and memory. It does not tell apart
/// the places within an object, or the times at which they are written.
class PointsTo {
public:
  /// Adds the kernel's objects to a table that starts with the unknown one.
  PointsTo(llvm::Function &Kernel, const abi::KernelDescription &Declared,
           std::vector<abi::ObjectDescription> &Objects);

  /// Empty for a null pointer and for what is no address. Holds only for values that the kernel had at the start.
  Targets of(const llvm::Value *V) const;

  /// The targets of whatever a pointer points at.
  Targets load(const llvm::Value *Pointer) const;

  /// The argument or variable of an object.
  llvm::Value *root(uint32_t Object) const { return Roots[Object]; }
  /// Whether the pointer leads into an image's descriptor, which only builtins read.
  bool isDescriptor(llvm::Value *Pointer) const;

private:
  void add(llvm::Value *Root, abi::ObjectDescription Described);
  void addArguments(llvm::Function &Kernel, const abi::KernelDescription &Declared);
  void addVariables(llvm::Function &Kernel);
  uint32_t cellOf(uint32_t Object) const;
  bool store(const llvm::Value *Pointer, const Targets &Stored);
  Targets transfer(llvm::Instruction &I) const;
  bool visit(llvm::Instruction &I);

  std::vector<abi::ObjectDescription> &Objects;
  std::vector<llvm::Value *> Roots;
  llvm::DenseMap<const llvm::Value *, uint32_t> Images;
  llvm::DenseMap<const llvm::Value *, Targets> Values;
  std::vector<Targets> Contents; ///< By object. That of the unknown one stands for all memory that the host can fill.
};

} // namespace weft::compiler
