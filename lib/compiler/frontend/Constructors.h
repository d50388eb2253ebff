// The constructors and destructors of program-scope variables.
#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace weft::compiler {

/// Clang calls the destructor of a `global` variable with a null pointer, from a function that is named after the
/// variable. This passes its address instead. Linking would change the names, so it comes before that.
void bindDestructors(llvm::Module &M);

/// Makes abi::InitializerKernel, which calls the constructors in order. Gives null if there are none.
llvm::Function *gatherConstructors(llvm::Module &M);

/// Makes abi::FinalizerKernel, which destroys what has been constructed, the last first. Gives null if there is
/// nothing.
llvm::Function *gatherDestructors(llvm::Module &M);

} // namespace weft::compiler
