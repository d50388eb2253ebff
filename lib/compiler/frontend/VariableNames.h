#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace weft::compiler {

/// Copies from the debugging information what checks need to know of private variables: each one's name, as
/// VariableNameMetadata, and in OpenCL C where it is declared, as the start of its lifetime. Of OpenCL C's information
/// only the lines then remain, unless the user wants all, so that the program's binary runs at full speed elsewhere.
void nameVariables(llvm::Module &M, bool IsOpenClC, bool ForDebugger);

} // namespace weft::compiler
