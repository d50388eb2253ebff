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

/// Runs each launch on the unoptimised scalar kernel, with a fibre for each work-item, in both orders. It shares the
/// front end and the builtin library with the device, and nothing that cuts, widens or optimises.
///
/// The instruction set only selects among the library's forms with and without FMA. Throws UndefinedCase.
/// Sets *ReturnsPastBarrier where work-items return while others wait, which is undefined but tolerated.
std::vector<Expectation> runReference(const Case &C, abi::InstructionSet Instructions,
                                      bool *ReturnsPastBarrier = nullptr);

} // namespace weft::differential
