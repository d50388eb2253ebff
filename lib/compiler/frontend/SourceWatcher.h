#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

namespace clang {
class Preprocessor;
} // namespace clang

namespace weft::compiler {

struct SourceFindings {
  bool ReadsClock = false;
  bool OverLimit = false;
};

/// Ends the input at the first fatal error or where it passes a limit, and warns of enabling an extension that the
/// device lacks. Features and Findings must outlive the preprocessor.
void watchSource(clang::Preprocessor &PP, llvm::ArrayRef<std::string> Features, SourceFindings &Findings);

} // namespace weft::compiler
