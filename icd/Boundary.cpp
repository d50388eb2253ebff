#include "Boundary.h"

#include "ErrorNames.h"

#include "weft/runtime/Context.h"

#include <exception>

namespace weft {

cl_int failCall(const char *Function, const void *Subject) noexcept {
  cl_int Code = CL_OUT_OF_HOST_MEMORY;
  try {
    std::string Reason;
    try {
      throw;
    } catch (const ApiError &Error) {
      Code = Error.Code;
      Reason = Error.Reason;
    } catch (const std::exception &Error) {
      Reason = Error.what();
    }
    Object *Concerned = objectOf(Subject);
    Context::report(Concerned ? Concerned->owner() : nullptr,
                    std::string(Function) + " returned " + errorName(Code) + ": " + Reason);
  } catch (...) { // NOLINT(bugprone-empty-catch): without memory for a message, the code alone has to do.
  }
  return Code;
}

} // namespace weft
