#include "weft/runtime/Error.h"

#include <utility>

namespace weft {

void refuse(cl_int Code, const char *Reason) { throw ApiError{Code, Reason}; }
void refuse(cl_int Code, std::string Reason) { throw ApiError{Code, std::move(Reason)}; }

} // namespace weft
