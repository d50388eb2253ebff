#pragma once

namespace llvm {
class Function;
class SwitchInst;
} // namespace llvm

namespace weft::compiler {

/// Replaces it by a chain of tests for equality, whose ways are equally likely.
void splitIntoTests(llvm::SwitchInst &Switch);

/// In lanes a chain takes half the masks of a tree of ranges, and where it stays scalar, LLVM makes a table of it
/// again.
void chainShortSwitches(llvm::Function &F);

} // namespace weft::compiler
