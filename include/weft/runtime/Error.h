#pragma once

#include <CL/cl.h>

#include <string>

namespace weft {

/// Why a call is refused. The boundary of the API turns it into the call's result.
struct ApiError {
  cl_int Code;
  std::string Reason;
};

[[noreturn]] void refuse(cl_int Code, const char *Reason);
[[noreturn]] void refuse(cl_int Code, std::string Reason);

inline void require(bool Condition, cl_int Code, const char *Reason) {
  if (!Condition) [[unlikely]]
    refuse(Code, Reason);
}

} // namespace weft
