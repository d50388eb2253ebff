#pragma once

#include "Samples.h"

namespace weft::test {

/// Builds the kernel `test` on Weft and runs it with a buffer for each column, whose contents it then replaces.
/// The source may use half, and the names vload and vstore for scalars.
void runKernel(const std::string &Source, const std::string &Options, std::vector<Column> &Buffers, size_t WorkItems);

/// How a size is spelled in the name of a type: empty for a scalar.
std::string sizeSuffix(size_t VectorSize);

/// Expressions over the arguments x, y and z. They may use the variables `second`, of the type of x, and `count`.
struct Evaluation {
  std::vector<std::string> Expressions;
  Type ResultType;
  size_t VectorSize = 1;
  std::string Options;
};

/// The values of each expression, for all rows of the arguments.
std::vector<Numbers> evaluate(const Evaluation &Request, const std::vector<Column> &Arguments);

/// Fails the test at the first row in which the values are not identical.
void expectIdentical(const Numbers &Actual, const Numbers &Expected, const std::vector<Column> &Arguments);

} // namespace weft::test
