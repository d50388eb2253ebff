#pragma once

#include "../ByteRanges.h"

namespace weft::check::host {

/// Finds out whether anyone touches some pages, without a signal: it takes them out of the page table, and looks later
/// whether they are back. Where the system does not allow that, it is never set.
class Tripwire {
public:
  enum class Pages : uint8_t {
    Private, ///< What they hold is lost.
    Shared,  ///< They keep what they hold. Only for a mapping of our own.
  };

  /// Takes the pages that lie wholly in the range.
  void set(ByteRange Range, Pages Kind);
  /// Empty unless it is set.
  ByteRange range() const { return Watched; }
  bool isTripped() const;
  /// Returns whether it was tripped.
  bool clear();

private:
  ByteRange Watched;
  Pages Sharing = Pages::Private;
};

uint64_t pageBytes();

/// Whether the process has memory there at all.
bool isMapped(ByteRange Range);

} // namespace weft::check::host
