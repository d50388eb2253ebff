#pragma once

#include "Samples.h"

#include <functional>
#include <ostream>

namespace weft::test {

/// The exact value of a function, or one that rounds to every type as that would. T is the type of the first argument.
using Reference = std::function<Number(const Type &T, Number X, Number Y, Number Z)>;

/// One result of a math builtin.
struct Function {
  std::string Name;
  /// A letter for the result and for each argument: r for the floating-point type, i for int.
  std::string Signature;
  /// The specification's bounds in ULP, for float and double and for half. Zero means correctly rounded.
  double Bound, HalfBound;
  Reference Exact;
  /// For Evaluation; by default, a call of Name with all arguments.
  std::string Expression;

  std::string expression() const;
  Type resultType(const Type &T) const { return Signature[0] == 'i' ? Int : T; }
  std::vector<Column> arguments(const Type &T, size_t Count) const;
  Numbers exactValues(const std::vector<Column> &Arguments) const;
};

std::ostream &operator<<(std::ostream &Out, const Function &F);

/// Those that every floating-point type has.
const std::vector<Function> &mathFunctions();
const Function &mathFunction(const std::string &Name);

} // namespace weft::test
