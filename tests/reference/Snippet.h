// Runs a few statements as a kernel.
#pragma once

#include "../api/Rig.h"

#include "weft/abi/Semantics.h"

#include <numeric>

namespace weft::test {

class Snippet : public Rig {
public:
  /// The statements see `global T *x`, and their linear global id as `i`.
  Snippet(const std::string &T, const std::string &Statements, const std::string &Options = "")
      : Kernel(
            kernel("kernel void k(global " + T + " *x) { const uint i = get_global_linear_id();\n" + Statements + "}",
                   "-cl-std=CL3.0 " + Options)) {}

  cl_int vary(const std::string &Changes) const {
    return clSetKernelExecInfo(Kernel, abi::VariationInfo, Changes.size(), Changes.data());
  }

  /// What becomes of these values.
  template <class T>
  std::vector<T> run(const std::vector<T> &Values, const std::vector<size_t> &Global = {1},
                     const std::vector<size_t> &Local = {}) {
    cl_mem Buffer = upload(Values);
    setArguments(Kernel, Buffer);
    check(launch(Kernel, Global, Local));
    return download<T>(Buffer);
  }

  cl_kernel Kernel;
};

using Floats = std::vector<float>;
using Words = std::vector<uint32_t>;

inline Words counting(size_t Count) {
  Words Values(Count);
  std::iota(Values.begin(), Values.end(), 0);
  return Values;
}

/// Numbers whose sum depends on its order.
inline Floats unevenTerms(size_t Count) {
  Floats Terms;
  for (size_t Index = 1; Index <= Count; ++Index)
    Terms.push_back(static_cast<float>(abi::scramble(Index) % 1000003) / static_cast<float>(7U << Index % 11));
  return Terms;
}

} // namespace weft::test
