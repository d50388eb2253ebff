// The errors that OpenCL allows its builtins.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

namespace llvm {
class Type;
} // namespace llvm

namespace weft::compiler {

/// A result may be off by the larger of the ULPs and the absolute error.
struct Accuracy {
  double Ulps = 0;
  double UlpsPerArgument = 0; ///< For each unit of the first argument.
  double Absolute = 0;
};

/// Of single-precision division and square root.
inline constexpr double DivisionUlps = 3;

/// Whether it is a native_ or half_ function.
inline bool isReduced(llvm::StringRef Name) { return Name.starts_with("native_") || Name.starts_with("half_"); }

/// Nothing unless it is a math function. The type is that of one component.
std::optional<Accuracy> accuracyOf(llvm::StringRef Name, const llvm::Type &Scalar, bool Relaxed);

} // namespace weft::compiler
