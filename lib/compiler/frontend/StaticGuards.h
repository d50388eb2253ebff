#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace weft::compiler {

/// Defines the lock that Clang takes to construct a function's static variable, as the Itanium C++ ABI describes it:
/// the first work-item to arrive constructs, and the others wait for it.
void defineStaticGuards(llvm::Module &M);

} // namespace weft::compiler
