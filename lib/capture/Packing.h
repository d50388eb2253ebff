// Compresses one piece. Floats hardly compress, but those that a kernel writes are often a weighted sum of those that
// it was given, at the same index. Then only their distance from that sum is stored.
#pragma once

#include "weft/capture/Records.h"

#include <span>

namespace weft::capture {

struct Term {
  Digest Piece{};
  uint32_t Weight = 0; ///< The bits of a float.
};

WEFT_FIELDS(Term, Piece, Weight)

struct Basis {
  Digest Name{};
  std::string_view Bytes; ///< As many as the piece has.
};

inline constexpr size_t MostTerms = 4;

std::string pack(std::string_view Piece, std::span<const Basis> Candidates);

/// What a packed piece rests on; nothing if it is malformed.
std::optional<std::vector<Term>> termsOf(std::string_view Packed);

/// Takes the bytes of each term. Gives nothing if it is malformed.
std::optional<std::string> unpack(std::string_view Packed, size_t Size, std::span<const Basis> Bases);

} // namespace weft::capture
