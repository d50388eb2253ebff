// Evaluates expressions in each way that a variant may: folded, in scalar code and in vectors.
#pragma once

#include "../api/Rig.h"

namespace weft::test {

/// The expressions are of type `uint`. They see `n`, which is 3, and which only a hot variant knows; `same`, which is 3
/// and uniform; and `own`, which is 3 and varying. Gives their values, on which all work-items must agree.
inline std::vector<uint32_t> valuesOf(const std::vector<std::string> &Expressions, const std::string &Options = "") {
  constexpr size_t Items = 19;
  std::string Source = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                       "kernel void k(global uint *out, global const int *threes, int n) {"
                       "const int same = *threes, own = threes[get_global_id(0)]; out += get_global_id(0);\n";
  for (const std::string &Each : Expressions)
    Source += "*out = (" + Each + "); out += get_global_size(0);\n";
  Rig Own;
  cl_kernel Kernel = Own.kernel(Source + "}", "-cl-std=CL3.0 " + Options);
  cl_mem Results = Own.upload(std::vector<uint32_t>(Items * Expressions.size()));
  Rig::setArguments(Kernel, Results, Own.upload(std::vector(Items, 3)), 3);
  check(Own.launch(Kernel, {Items}));
  const std::vector<uint32_t> All = Own.download<uint32_t>(Results);
  std::vector<uint32_t> Values;
  for (size_t Index = 0; Index < All.size(); ++Index) {
    if (Index % Items == 0)
      Values.push_back(All[Index]);
    EXPECT_EQ(All[Index], Values.back()) << Expressions[Index / Items];
  }
  return Values;
}

/// Each expression must have its value, whichever of those three stands for N.
inline void expectValues(const std::vector<std::pair<std::string, uint32_t>> &Cases, const std::string &Options = "") {
  std::vector<std::string> Expressions;
  Expressions.reserve(Cases.size());
  for (const auto &Each : Cases)
    Expressions.push_back(Each.first);
  for (const char *Three : {"n", "same", "own"}) {
    const std::vector<uint32_t> Values = valuesOf(Expressions, Options + " -DN=" + Three);
    for (size_t Index = 0; Index < Cases.size(); ++Index)
      EXPECT_EQ(Values[Index], Cases[Index].second) << Cases[Index].first << " with N = " << Three;
  }
}

} // namespace weft::test
