#pragma once

#include "Value.h"

#include <cstdlib>
#include <memory>

namespace weft::compare::bounds {

/// An array of zeros whose pages take no memory until they are written.
template <class T> class Sparse {
public:
  Sparse() = default;
  explicit Sparse(uint64_t Count) : Items(static_cast<T *>(std::calloc(Count + 1, sizeof(T)))) {
    if (!Items)
      throw std::bad_alloc();
  }

  explicit operator bool() const { return Items != nullptr; }
  T &operator[](uint64_t Index) const { return Items.get()[Index]; }

private:
  std::unique_ptr<T, decltype([](T *Gone) { std::free(Gone); })> Items;
};

/// A buffer or a variable, with a set for each value in it. Accesses must lie inside.
class Object {
public:
  Object(uint64_t Size, bool KeepsTrails);

  char *bytes() { return &Lows[0]; }

  Value load(uint64_t Offset, unsigned Bytes) const;
  void store(uint64_t Offset, unsigned Bytes, const Value &Stored);

  /// Until they are written again.
  void forget(uint64_t Begin, uint64_t End, Causes Why);
  /// For good. This takes no time, however many bytes they are. Returns whether they were not lost already.
  bool lose(uint64_t Begin, uint64_t End, Causes Why);

  /// The bytes of the uncertain value that starts here, or 0.
  unsigned sizeAt(uint64_t Offset) const { return Cells[Offset].Position == 0 ? Cells[Offset].Bytes : 0; }

private:
  /// Of each byte. All is zero in an exact one.
  struct Cell {
    uint32_t Why : 14, Zeros : 6, Bytes : 4, Position : 3, IsFloat : 1, MayBeNan : 1, IsProduct : 1, Unused : 2;
  };

  Value loadWhole(uint64_t Offset, unsigned Bytes) const;
  Value loadPieces(uint64_t Offset, unsigned Bytes) const;
  void storeWhole(uint64_t Offset, unsigned Bytes, const Value &Stored);
  void splitAt(uint64_t Offset);
  bool hasCells(uint64_t Offset, unsigned Bytes) const;

  Sparse<char> Lows, Highs;
  Sparse<Cell> Cells;
  Sparse<Trail> Trails; ///< For each four bytes.
  bool HasAnyCells = false;
  uint64_t LostBegin = UINT64_MAX, LostEnd = 0;
  Causes LostWhy = 0;
};

} // namespace weft::compare::bounds
