#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <functional>
#include <string>

namespace clang {
class IdentifierInfo;
class Preprocessor;
} // namespace clang

namespace weft::compiler {

struct SourceFindings {
  bool ReadsClock = false;
  std::string Excess; ///< Which limit was passed, if any.
};

/// Ends the input at the first fatal error or where it passes a limit, and warns of enabling an extension that the
/// device lacks. Features and Findings must outlive the preprocessor.
///
/// Parsing all that the limits allow takes seconds. So once the input proves long, LookAhead, if given, is asked for
/// the Excess of the whole, which preprocessing alone finds far sooner. OnName, if given, sees each identifier before
/// the parser does.
void watchSource(clang::Preprocessor &PP, llvm::ArrayRef<std::string> Features, SourceFindings &Findings,
                 std::function<std::string()> LookAhead, std::function<void(clang::IdentifierInfo &)> OnName);

} // namespace weft::compiler
