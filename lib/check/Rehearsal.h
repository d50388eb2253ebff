#pragma once

#include "Traces.h"
#include "host/Contents.h"

namespace weft::check {

/// See startRehearsal.
class Rehearsal {
public:
  /// Of memory that the launch both reads and writes.
  struct Backup {
    std::vector<std::byte> Bytes;
    host::Contents Marks;
  };

  /// Returns whether it has read unwritten memory, and has been undone.
  bool undoIfNeeded(const Traces &Host, const Footprints &Taken);

  std::map<std::shared_ptr<host::Storage>, Backup> Backups;
  bool IsUndone = false;
};

} // namespace weft::check
