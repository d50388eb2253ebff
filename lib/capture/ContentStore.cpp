#include "weft/capture/ContentStore.h"

#include "weft/build/Digest.h"
#include "weft/capture/Folder.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

namespace weft::capture {
namespace {

/// Higher levels gain little on numbers, and the application is waiting.
constexpr int CompressionLevel = 1;

constexpr uint64_t LargestProgram = 256 << 20;

std::string compress(std::string_view Bytes) {
  std::string Packed(ZSTD_compressBound(Bytes.size()), '\0');
  const size_t Size = ZSTD_compress(Packed.data(), Packed.size(), Bytes.data(), Bytes.size(), CompressionLevel);
  if (ZSTD_isError(Size) != 0)
    throw std::runtime_error(ZSTD_getErrorName(Size));
  Packed.resize(Size);
  return Packed;
}

} // namespace

std::string ContentStore::pathOf(const Digest &Piece) const {
  return contentsPath(Folder) + '/' + build::toHex(Piece).insert(1, "/") + ".zst";
}

void ContentStore::append(Contents &Whole, std::string_view Bytes) const {
  for (size_t Start = 0; Start < Bytes.size(); Start += PieceBytes) {
    const std::string_view Piece = Bytes.substr(Start, PieceBytes);
    const std::string Path = pathOf(Whole.Pieces.emplace_back(build::digestOf(Piece)));
    Whole.Size += Piece.size();
    if (access(Path.c_str(), F_OK) == 0)
      continue;
    mkdir(Path.substr(0, Path.rfind('/')).c_str(), 0777);
    publishFile(Path, compress(Piece));
  }
}

Contents ContentStore::store(std::string_view Bytes) const {
  Contents Whole;
  append(Whole, Bytes);
  return Whole;
}

std::string ContentStore::readPiece(const Contents &Whole, size_t Index) const {
  const std::string Path = pathOf(Whole.Pieces[Index]);
  const std::optional<std::string> Packed = readSmallFile(Path, ZSTD_compressBound(PieceBytes));
  if (!Packed)
    throw damageError(Folder, Path + " is missing or cannot be read");
  std::string Piece(std::min(PieceBytes, Whole.Size - Index * PieceBytes), '\0');
  if (ZSTD_decompress(Piece.data(), Piece.size(), Packed->data(), Packed->size()) != Piece.size() ||
      build::digestOf(Piece) != Whole.Pieces[Index])
    throw damageError(Folder, Path + " does not hold what was recorded");
  return Piece;
}

Program ContentStore::readProgram(const Contents &Code) const {
  if (Code.Size > LargestProgram)
    throw std::runtime_error("a program of the capture " + Folder + " is larger than 256 MiB");
  std::string Bytes;
  for (size_t Index = 0; Index < Code.Pieces.size(); ++Index)
    Bytes += readPiece(Code, Index);
  std::optional<Program> Decoded = decodeProgram(Bytes);
  if (!Decoded)
    throw damageError(Folder, "a program cannot be decoded");
  return std::move(*Decoded);
}

} // namespace weft::capture
