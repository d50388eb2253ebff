#pragma once

#include "weft/abi/Dialect.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace weft::compiler {

/// The options of clBuildProgram, clCompileProgram or clLinkProgram.
struct BuildOptions {
  enum class Step { Compile, Link };

  /// Fails for an option that is unknown or does not belong to this step.
  static llvm::Expected<BuildOptions> parse(llvm::StringRef Text, Step For, const abi::Dialect &Habits = {});

  unsigned Version = 120;                  ///< Of OpenCL C, as __OPENCL_C_VERSION__ gives it.
  bool IsCxx = false;                      ///< The language is the C++ for OpenCL that extends that version.
  std::vector<std::string> ClangArguments; ///< Macros, folders, warnings and debugging, in the given order.
  bool WarningsAreErrors = false;
  bool FuseAcrossStatements = false;
  bool RelaxedMath = false;
  bool FlushDenormals = false;
  bool ExactDivision = false;
  bool UniformGroups = false;
  bool ForChecks = false;  ///< The driver asks for lines, their text and the names of variables.
  bool KeepsSource = true; ///< In the program binary.
  bool CreateLibrary = false;
  bool TakesLinkOptions = false; ///< The library may get the options of the link that uses it.
};

} // namespace weft::compiler
