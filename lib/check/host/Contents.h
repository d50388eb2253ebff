#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>

namespace weft::check::host {

/// Which bytes of some memory have been written. It has a shadow byte for each only while they differ in that. See
/// abi::NeverWritten.
class Contents {
public:
  Contents(size_t Bytes, bool IsUnwritten);

  Contents clone() const;

  bool isTracked() const { return IsTracked; }
  bool isAllWritten() const { return Written == Size; }
  void stopTracking();

  /// Null if it is not tracked. It lasts until tidy().
  uint8_t *shadow();
  /// For whoever has put more than zeros into the shadow.
  void noteSpread() { Written = 0; }

  void markWritten(size_t Offset, size_t Bytes);
  void copyFrom(Contents &Source, size_t From, size_t Offset, size_t Bytes);

  bool holdsDerived(size_t Offset, size_t Bytes) const;
  /// The offset of the first of these bytes that has not been written, or else of their end.
  size_t firstUnwritten(size_t Offset, size_t Bytes) const;
  bool holdsNothing(size_t Offset, size_t Bytes) const;

  /// Catches up with the shadow, and drops it once all is written. Nobody may be using it.
  void tidy();

private:
  struct Free {
    void operator()(uint8_t *Block) const { std::free(Block); }
  };

  size_t Size;
  bool IsTracked;
  size_t Written; ///< All bytes below this are. Without a shadow, no others.
  std::unique_ptr<uint8_t[], Free> Shadow;
};

} // namespace weft::check::host
