// Follows who writes each buffer and image. What nobody has written since it was last read need not be read again.
#pragma once

#include "Objects.h"

namespace weft::recorder {

void watchWrites(Patch &Table);

void startHistory(cl_mem Made, bool HasContents);
void endHistory(cl_mem Gone);

/// For work that may write any memory. Without a queue, it may do so at any later time.
void forgetContents(cl_command_queue Queue);

struct Knowledge {
  capture::History Origin;
  std::optional<capture::Contents> Held;
  bool StaysAsItIs = false; ///< The buffer is read-only, and this kernel has been seen to respect that.
  uint64_t Version = 0;
};

Knowledge knowledgeOf(const Source &From, const std::string &Kernel, cl_command_queue Queue);

/// After a launch whose reads were awaited.
void learn(const Source &From, const Knowledge &Earlier, const capture::Region &Memory, const std::string &Kernel);

} // namespace weft::recorder
