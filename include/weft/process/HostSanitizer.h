#pragma once

namespace weft {

/// Keeps a host's ThreadSanitizer from reporting races that are none.
///
/// It sees Weft's calls of malloc and memcpy, but not the atomics that order them. So it is told to ignore what a
/// thread does while one of these lives, and that the end of each comes after the start of all earlier ones.
class HiddenFromSanitizer {
public:
  HiddenFromSanitizer() {
    if (Needed) [[unlikely]]
      enter();
  }
  ~HiddenFromSanitizer() {
    if (Needed) [[unlikely]]
      leave();
  }
  HiddenFromSanitizer(const HiddenFromSanitizer &) = delete;
  HiddenFromSanitizer &operator=(const HiddenFromSanitizer &) = delete;

private:
  static void enter();
  static void leave();

  static const bool Needed;
};

} // namespace weft
