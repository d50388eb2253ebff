#pragma once

#include "Case.h"
#include "Expectation.h"
#include "weft/abi/Variant.h"

#include <stdexcept>

namespace weft::differential {

/// The case has no one right result: it does not compile, or it races, overflows, strays or does not end.
struct UndefinedCase : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Checked code also makes the reads whose values go unused, so with this its buffers are made long enough for those.
struct ForChecks {
  /// Lets a kernel read undefined local memory, as long as its results do not depend on that.
  bool AllowsUndefinedReads = false;
  bool ReturnsPastBarrier = false; ///< Set where work-items return while others wait, which is otherwise tolerated.
};

/// Runs each launch on the unoptimised scalar kernel, with a fibre for each work-item, in both orders. It shares the
/// front end and the builtin library with the device, and nothing that cuts, widens or optimises.
///
/// The instruction set only selects among the library's forms with and without FMA. Throws UndefinedCase.
std::vector<Expectation> runReference(const Case &C, abi::InstructionSet Instructions, ForChecks *Checked = nullptr);

} // namespace weft::differential
