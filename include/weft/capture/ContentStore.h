#pragma once

#include "weft/capture/Records.h"

namespace weft::capture {

/// Memory and programs, cut into pieces. Each piece is one compressed file, named by its digest, so it is stored once
/// however many launches, threads and processes hold it.
class ContentStore {
public:
  explicit ContentStore(std::string Folder) : Folder(std::move(Folder)) {}

  /// Whole must end at a whole piece.
  void append(Contents &Whole, std::string_view Bytes) const;

  Contents store(std::string_view Bytes) const;

  /// Checks the piece against its digest.
  std::string readPiece(const Contents &Whole, size_t Index) const;

  Program readProgram(const Contents &Code) const;

private:
  std::string pathOf(const Digest &Piece) const;

  std::string Folder;
};

} // namespace weft::capture
