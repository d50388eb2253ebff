#pragma once

#include "Case.h"
#include "Expectation.h"

#include <CL/cl.h>

namespace weft::differential {

/// Weft, reached through the ICD loader as any application reaches it. Errors are thrown as std::runtime_error.
/// An instance lives as long as its process.
class Device {
public:
  Device();

  void build(const Case &C);

  /// Runs the kernel that was built last. Returns the first difference from what is expected, or nothing.
  /// A page that the reference did not read cannot be read, and one that it did not write cannot be written.
  std::string launch(const Launch &L, const Expectation &Expected);

private:
  cl_device_id Id = nullptr;
  cl_ulong LargestBuffer = 0;
  cl_context Context = nullptr;
  cl_command_queue Queue = nullptr;
  cl_program Program = nullptr;
  cl_kernel Kernel = nullptr;
  std::string Reasons; ///< What the context's callback was told since the last build began.
};

} // namespace weft::differential
