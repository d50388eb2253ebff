#pragma once

#include "weft/capture/Records.h"

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>

namespace weft::capture {

/// Memory and programs, cut into pieces. Each piece is one compressed file, named by its digest, so it is stored once
/// however many launches, threads and processes hold it.
class ContentStore {
public:
  explicit ContentStore(std::string Folder) : Folder(std::move(Folder)) {}

  /// Whole must end at a whole piece. Pieces take less room if they follow from what those regions held before.
  void append(Contents &Whole, std::string_view Bytes, std::span<const Region> Sources = {}) const;

  Contents store(std::string_view Bytes) const;

  /// Checks the piece against its digest.
  std::string readPiece(const Contents &Whole, size_t Index) const;

  Program readProgram(const Contents &Code) const;

private:
  struct Piece {
    Digest Name{};
    std::string Bytes;
    std::optional<std::set<Digest>> Ancestors; ///< All that must be read to read it; known if it was saved here.
  };

  using Pieces = std::map<Digest, std::shared_ptr<const Piece>>;

  std::string pathOf(const Digest &Name) const;
  std::shared_ptr<const Piece> recall(const Digest &Name) const;
  void remember(std::shared_ptr<const Piece> Made) const;
  std::shared_ptr<const Piece> load(const Digest &Name, size_t Size, Pieces &Loaded) const;
  void save(const Digest &Name, std::string_view Bytes, const std::vector<Digest> &Sources) const;

  std::string Folder;
  mutable std::mutex Guard;
  mutable std::list<std::shared_ptr<const Piece>> Recent; ///< The latest first.
};

} // namespace weft::capture
