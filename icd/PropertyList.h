#pragma once

#include "Boundary.h"

#include <vector>

namespace weft {

/// Calls Read(Name, Value) for each pair of a list that ends in zero, and refuses with Code a name that is repeated.
/// Returns the list as it was given, which is empty for null.
template <class Word, class Reader> std::vector<Word> readProperties(const Word *List, cl_int Code, Reader Read) {
  std::vector<Word> Copy;
  if (!List)
    return Copy;
  for (; List[0] != 0; List += 2) {
    for (size_t Earlier = 0; Earlier < Copy.size(); Earlier += 2)
      require(Copy[Earlier] != List[0], Code, "a property is given twice");
    Read(List[0], List[1]);
    Copy.insert(Copy.end(), List, List + 2);
  }
  Copy.push_back(0);
  return Copy;
}

} // namespace weft
