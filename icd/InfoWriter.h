#pragma once

#include "Boundary.h"
#include "QueryNames.h"

#include <span>
#include <string_view>
#include <type_traits>

namespace weft {

/// The last three parameters of every clGet*Info.
class InfoWriter {
public:
  InfoWriter(size_t Room, void *Value, size_t *SizeOut) : Capacity(Room), Target(Value), Written(SizeOut) {}

  template <class T> void write(const std::type_identity_t<T> &Value) const { writeArray<T>({&Value, 1}); }
  template <class T> void writeArray(std::span<const std::type_identity_t<T>> Values) const {
    writeBytes(static_cast<const void *>(Values.data()), Values.size_bytes());
  }
  void writeBytes(const void *Bytes, size_t Size) const;
  /// Adds the terminating zero.
  void writeString(std::string_view Text) const;

  /// Checks and reports the size of an answer, and returns where to put it; null if only the size is asked for.
  void *reserve(size_t Size) const;

private:
  size_t Capacity;
  void *Target;
  size_t *Written;
};

/// As apiCall, for an entry point with a param_name, which the reason of a refusal then names.
template <class Body>
cl_int apiQuery(const void *Subject, cl_uint Name, Body &&Run, const char *Function = __builtin_FUNCTION()) noexcept {
  const auto RunNamed = [&] {
    try {
      Run();
    } catch (const ApiError &Error) {
      refuse(Error.Code, Error.Reason + "; param_name is " + queryName(Name));
    }
  };
  return apiCall(Subject, RunNamed, Function);
}

[[noreturn]] inline void refuseQuery() { refuse(CL_INVALID_VALUE, "param_name is not a query of this object"); }

} // namespace weft
