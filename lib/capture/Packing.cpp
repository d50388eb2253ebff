#include "Packing.h"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <numeric>
#include <stdexcept>
#include <zstd.h>

namespace weft::capture {
namespace {

/// Higher levels gain little on numbers, and the application is waiting.
constexpr int CompressionLevel = 1;

constexpr size_t Word = sizeof(uint32_t), Probes = 256, TrialBytes = 16 << 10;

/// A prediction is not worth resting on other pieces if it leaves more than this of each word.
constexpr size_t UsefulBits = 18;

/// A piece in planes starts with a frame that zstd skips. It holds the terms.
struct Preface {
  uint32_t Magic = ZSTD_MAGIC_SKIPPABLE_START;
  uint32_t Size = 0;
};

std::string compress(std::string_view Bytes) {
  std::string Packed(ZSTD_compressBound(Bytes.size()), '\0');
  const size_t Size = ZSTD_compress(Packed.data(), Packed.size(), Bytes.data(), Bytes.size(), CompressionLevel);
  if (ZSTD_isError(Size) != 0)
    throw std::runtime_error(ZSTD_getErrorName(Size));
  Packed.resize(Size);
  return Packed;
}

uint32_t wordAt(std::string_view Bytes, size_t Index) {
  uint32_t Bits;
  std::memcpy(&Bits, Bytes.data() + Index * Word, Word);
  return Bits;
}

/// Zero for all but normal numbers, on which modes of flushing and kinds of NaN have no effect.
double normalAt(std::string_view Bytes, size_t Index) {
  const uint32_t Bits = wordAt(Bytes, Index);
  return std::bit_cast<float>((Bits >> 23U & 0xffU) - 1 < 0xfe ? Bits : 0);
}

/// Calls the visitor with each index from First on, and the word that is predicted there. The products are exact, so
/// the result is the same on every machine.
template <class Visitor>
void predict(std::span<const Term> Terms, std::span<const Basis> Bases, size_t First, size_t Count, Visitor Visit) {
  constexpr size_t Block = 512;
  for (size_t Start = First; Start < First + Count; Start += Block) {
    const size_t Length = std::min(Block, First + Count - Start);
    double Sums[Block];
    std::fill_n(Sums, Length, 0);
    for (size_t Each = 0; Each < Terms.size(); ++Each) {
      const double Weight = std::bit_cast<float>(Terms[Each].Weight);
      const std::string_view Bytes = Bases[Each].Bytes;
      for (size_t Index = 0; Index < Length; ++Index)
        Sums[Index] += Weight * normalAt(Bytes, Start + Index);
    }
    uint32_t Words[Block];
    for (size_t Index = 0; Index < Length; ++Index) {
      const double Size = std::abs(Sums[Index]);
      Words[Index] = std::bit_cast<uint32_t>(static_cast<float>(Size >= FLT_MIN && Size <= FLT_MAX ? Sums[Index] : 0));
    }
    for (size_t Index = 0; Index < Length; ++Index)
      Visit(Start + Index, Words[Index]);
  }
}

/// Small distances, of either sign, become small numbers.
uint32_t fold(uint32_t Distance) { return Distance << 1U ^ (0 - (Distance >> 31U)); }
uint32_t unfold(uint32_t Folded) { return Folded >> 1U ^ (0 - (Folded & 1U)); }

/// All first bytes of the words, then all second ones, and so on.
std::string inPlanes(std::string_view Piece, std::span<const Term> Terms, std::span<const Basis> Bases) {
  std::string Planes(Piece.size(), '\0');
  const size_t Count = Piece.size() / Word;
  predict(Terms, Bases, 0, Count,
          [Piece, Count, Into = Planes.data(), IsPlain = Terms.empty()](size_t Index, uint32_t Predicted) {
            const uint32_t Stored =
                IsPlain ? std::rotl(wordAt(Piece, Index), 1) : fold(wordAt(Piece, Index) - Predicted);
            for (size_t Byte = 0; Byte < Word; ++Byte)
              Into[Byte * Count + Index] = static_cast<char>(Stored >> 8 * Byte);
          });
  return Planes;
}

size_t probeAt(size_t Probe, std::string_view Piece) { return Probe * 2654435761U % (Piece.size() / Word); }

using Column = std::array<double, Probes>;

Column probe(std::string_view Piece) {
  Column Values;
  for (size_t Probe = 0; Probe < Probes; ++Probe)
    Values[Probe] = normalAt(Piece, probeAt(Probe, Piece));
  return Values;
}

double dot(const Column &A, const Column &B) { return std::inner_product(A.begin(), A.end(), B.begin(), 0.0); }

/// Least squares on a sample, by Gram and Schmidt's method: takes the candidate that explains most of the rest.
std::vector<Term> fit(std::string_view Piece, std::span<const Basis> Candidates, std::vector<Basis> &Chosen) {
  struct Direction {
    Column Values;
    std::vector<double> Weights; ///< Of the candidates that it is a sum of.

    void subtract(const Direction &Other) {
      const double Factor = dot(Values, Other.Values) / dot(Other.Values, Other.Values);
      std::ranges::transform(Values, Other.Values, Values.begin(), [&](double X, double Y) { return X - Factor * Y; });
      std::ranges::transform(Weights, Other.Weights, Weights.begin(),
                             [&](double X, double Y) { return X - Factor * Y; });
    }
  };
  Direction Rest{probe(Piece), std::vector<double>(Candidates.size())};
  std::vector<Direction> Open;
  for (const Basis &Each : Candidates) {
    Open.push_back({probe(Each.Bytes), std::vector<double>(Candidates.size())});
    Open.back().Weights[Open.size() - 1] = 1;
  }
  const double Rounding = dot(Rest.Values, Rest.Values) * FLT_EPSILON * FLT_EPSILON / 8;
  const auto Gain = [&](const Direction &Each) {
    const double Length = dot(Each.Values, Each.Values);
    return Length > 0 ? std::pow(dot(Rest.Values, Each.Values), 2) / Length : 0;
  };
  for (size_t Count = 0; Count < MostTerms && !Open.empty(); ++Count) {
    const auto Best = std::ranges::max_element(Open, {}, Gain);
    if (!(Gain(*Best) > Rounding))
      break;
    const Direction Taken = std::move(*Best);
    Open.erase(Best);
    Rest.subtract(Taken);
    for (Direction &Other : Open)
      Other.subtract(Taken);
  }
  std::vector<Term> Terms;
  for (size_t Index = 0; Index < Candidates.size(); ++Index) {
    if (const auto Weight = static_cast<float>(-Rest.Weights[Index]); std::isnormal(Weight)) {
      Terms.push_back({Candidates[Index].Name, std::bit_cast<uint32_t>(Weight)});
      Chosen.push_back(Candidates[Index]);
    }
  }
  size_t Bits = 0;
  for (size_t Probe = 0; Probe < Probes; ++Probe)
    predict(Terms, Chosen, probeAt(Probe, Piece), 1,
            [&](size_t Index, uint32_t Predicted) { Bits += std::bit_width(fold(wordAt(Piece, Index) - Predicted)); });
  return Bits <= UsefulBits * Probes ? Terms : std::vector<Term>();
}

std::optional<std::string_view> prefaceOf(std::string_view Packed) {
  Preface Head;
  if (Packed.size() < sizeof Head || wordAt(Packed, 0) != Head.Magic)
    return std::nullopt;
  return Packed.substr(sizeof Head, wordAt(Packed, 1));
}

} // namespace

std::string pack(std::string_view Piece, std::span<const Basis> Candidates) {
  if (Piece.size() % Word != 0 || Piece.size() < TrialBytes)
    return compress(Piece);
  const std::string_view Trial = Piece.substr(Piece.size() / 2 / TrialBytes * TrialBytes, TrialBytes);
  const size_t Plain = compress(Trial).size();
  std::vector<Basis> Bases;
  std::vector<Term> Terms;
  if (Plain * 32 > Trial.size() * UsefulBits && std::fegetround() == FE_TONEAREST)
    Terms = fit(Piece, Candidates, Bases);
  if (Terms.empty() && compress(inPlanes(Trial, {}, {})).size() >= Plain)
    return compress(Piece);
  const std::string Listed = abi::encode(Terms);
  const Preface Head{.Size = static_cast<uint32_t>(Listed.size())};
  return std::string(reinterpret_cast<const char *>(&Head), sizeof Head) + Listed +
         compress(inPlanes(Piece, Terms, Bases));
}

std::optional<std::vector<Term>> termsOf(std::string_view Packed) {
  const std::optional<std::string_view> Listed = prefaceOf(Packed);
  const std::optional<std::vector<Term>> Terms = Listed ? abi::decode<std::vector<Term>>(*Listed) : std::vector<Term>();
  return Terms && Terms->size() <= MostTerms ? Terms : std::nullopt;
}

std::optional<std::string> unpack(std::string_view Packed, size_t Size, std::span<const Basis> Bases) {
  std::string Planes(Size, '\0');
  const std::optional<std::vector<Term>> Terms = termsOf(Packed);
  if (!Terms || ZSTD_decompress(Planes.data(), Size, Packed.data(), Packed.size()) != Size)
    return std::nullopt;
  if (!prefaceOf(Packed))
    return Planes;
  std::string Piece(Size, '\0');
  const size_t Count = Size / Word;
  predict(
      *Terms, Bases, 0, Count,
      [Count, From = Planes.data(), Into = Piece.data(), IsPlain = Terms->empty()](size_t Index, uint32_t Predicted) {
        uint32_t Bits = 0;
        for (size_t Byte = 0; Byte < Word; ++Byte)
          Bits |= uint32_t{static_cast<uint8_t>(From[Byte * Count + Index])} << 8 * Byte;
        Bits = IsPlain ? std::rotr(Bits, 1) : unfold(Bits) + Predicted;
        std::memcpy(Into + Index * Word, &Bits, Word);
      });
  return Piece;
}

} // namespace weft::capture
