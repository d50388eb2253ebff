#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace weft::compiler {

/// Replaces each `asm` that does nothing, which programs write to hold a compiler back, by what it means: an output
/// keeps the value of the input that is tied to it, and no access moves across one that may touch memory.
void replaceEmptyAssembly(llvm::Module &M);

} // namespace weft::compiler
