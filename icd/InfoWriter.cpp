#include "InfoWriter.h"

#include <algorithm>
#include <cstring>

namespace weft {

void *InfoWriter::reserve(size_t Size) const {
  require(!Target || Capacity >= Size, CL_INVALID_VALUE, "param_value_size is too small for the answer");
  if (Written)
    *Written = Size;
  return Target;
}

void InfoWriter::writeBytes(const void *Bytes, size_t Size) const {
  if (void *Out = reserve(Size); Out && Size != 0)
    std::memcpy(Out, Bytes, Size);
}

void InfoWriter::writeString(std::string_view Text) const {
  if (auto *Out = static_cast<char *>(reserve(Text.size() + 1)))
    *std::ranges::copy(Text, Out).out = '\0';
}

} // namespace weft
