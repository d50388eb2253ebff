#include "ImageModel.h"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <random>
#include <string>

namespace weft::test {
namespace {

struct Field {
  int Offset, Bits;
};

/// For each of r, g, b and a: the stored channel that it comes from, or '-'.
std::string sources(cl_image_format Format) {
  static const std::map<cl_channel_order, std::string> Table = {
      {CL_R, "0---"},    {CL_DEPTH, "0---"},     {CL_A, "---0"},        {CL_RG, "01--"},    {CL_RGB, "012-"},
      {CL_RGBA, "0123"}, {CL_sRGBA, "0123"},     {CL_BGRA, "2103"},     {CL_sBGRA, "2103"}, {CL_ARGB, "1230"},
      {CL_ABGR, "3210"}, {CL_LUMINANCE, "000-"}, {CL_INTENSITY, "0000"}};
  return Table.at(Format.image_channel_order);
}

Field fieldOf(cl_image_format Format, int Channel) {
  switch (Format.image_channel_data_type) {
  case CL_UNORM_SHORT_565: return std::array<Field, 3>{{{11, 5}, {5, 6}, {0, 5}}}[Channel];
  case CL_UNORM_SHORT_555: return {10 - 5 * Channel, 5};
  case CL_UNORM_INT_101010: return {20 - 10 * Channel, 10};
  case CL_UNORM_INT_101010_2: return Channel == 3 ? Field{0, 2} : Field{22 - 10 * Channel, 10};
  case CL_UNORM_INT8:
  case CL_SNORM_INT8:
  case CL_SIGNED_INT8:
  case CL_UNSIGNED_INT8: return {8 * Channel, 8};
  case CL_SIGNED_INT32:
  case CL_UNSIGNED_INT32:
  case CL_FLOAT: return {32 * Channel, 32};
  default: return {16 * Channel, 16};
  }
}

bool isSnorm(cl_image_format Format) {
  return Format.image_channel_data_type == CL_SNORM_INT8 || Format.image_channel_data_type == CL_SNORM_INT16;
}

bool isSrgb(cl_image_format Format, int Channel) {
  return Channel < 3 && (Format.image_channel_order == CL_sRGBA || Format.image_channel_order == CL_sBGRA);
}

double highest(cl_image_format Format, int Channel) {
  return std::exp2(fieldOf(Format, Channel).Bits - (isSnorm(Format) || holdsSignedIntegers(Format))) - 1;
}

double decodeChannel(cl_image_format Format, int Channel, uint32_t Bits) {
  if (Format.image_channel_data_type == CL_FLOAT)
    return std::bit_cast<float>(Bits);
  if (Format.image_channel_data_type == CL_HALF_FLOAT)
    return cl_half_to_float(Bits);
  const double High = highest(Format, Channel), Level = Bits > High ? Bits - 2 * (High + 1) : Bits;
  if (holdsSignedIntegers(Format) || holdsUnsignedIntegers(Format))
    return Level;
  const double Value = std::max(Level / High, -1.0);
  if (!isSrgb(Format, Channel))
    return Value;
  return Value <= 0.04045 ? Value / 12.92 : std::pow((Value + 0.055) / 1.055, 2.4);
}

uint32_t encodeChannel(cl_image_format Format, int Channel, double Value) {
  if (Format.image_channel_data_type == CL_FLOAT)
    return std::bit_cast<uint32_t>(static_cast<float>(Value));
  if (Format.image_channel_data_type == CL_HALF_FLOAT)
    return cl_half_from_double(Value, CL_HALF_RTE);
  if (isSrgb(Format, Channel))
    Value = Value < 0.0031308 ? 12.92 * Value : 1.055 * std::pow(Value, 1 / 2.4) - 0.055;
  const double High = highest(Format, Channel);
  const double Low = isSnorm(Format) || holdsSignedIntegers(Format) ? -High - 1 : 0;
  if (!holdsSignedIntegers(Format) && !holdsUnsignedIntegers(Format))
    Value = std::isnan(Value) ? 0 : std::rint(static_cast<float>(Value * High));
  const double Level = std::clamp(Value, Low, High);
  return Level < 0 ? Level + 2 * (High + 1) : Level;
}

template <class Reader> Color assemble(cl_image_format Format, Reader BitsOf) {
  const std::string Sources = sources(Format);
  Color Result = {0, 0, 0, 1};
  for (int Component = 0; Component < 4; ++Component)
    if (const int Channel = Sources[Component] - '0'; Channel >= 0)
      Result[Component] = decodeChannel(Format, Channel, BitsOf(Channel));
  return Result;
}

struct Tap {
  int Index;
  double Weight;
};

std::vector<Tap> tapsAlong(const SamplerModel &Sampler, double S, int Size) {
  if (Sampler.Addressing == CL_ADDRESS_REPEAT)
    S -= std::floor(S);
  if (Sampler.Addressing == CL_ADDRESS_MIRRORED_REPEAT)
    S = std::abs(S - 2 * std::rint(S / 2));
  const double U = Sampler.Normalized ? S * Size : S;
  const auto Address = [&](double Index) -> int {
    if (Sampler.Addressing == CL_ADDRESS_REPEAT)
      return std::fmod(Index + Size, Size);
    return Sampler.Addressing == CL_ADDRESS_CLAMP ? std::clamp<double>(Index, -1, Size)
                                                  : std::clamp<double>(Index, 0, Size - 1);
  };
  if (Sampler.Filter == CL_FILTER_NEAREST)
    return {{Address(std::floor(U)), 1}};
  const double First = std::floor(U - 0.5), Weight = U - 0.5 - First;
  return {{Address(First), 1 - Weight}, {Address(First + 1), Weight}};
}

} // namespace

bool holdsSignedIntegers(cl_image_format Format) {
  return Format.image_channel_data_type >= CL_SIGNED_INT8 && Format.image_channel_data_type <= CL_SIGNED_INT32;
}

bool holdsUnsignedIntegers(cl_image_format Format) {
  return Format.image_channel_data_type >= CL_UNSIGNED_INT8 && Format.image_channel_data_type <= CL_UNSIGNED_INT32;
}

size_t pixelSize(cl_image_format Format) {
  int End = 0;
  for (const char Source : sources(Format))
    if (Source != '-')
      End = std::max(End, fieldOf(Format, Source - '0').Offset + fieldOf(Format, Source - '0').Bits);
  return (End + 7) / 8;
}

Color decodePixel(cl_image_format Format, const uint8_t *Pixel) {
  return assemble(Format, [&](int Channel) {
    const Field Place = fieldOf(Format, Channel);
    uint32_t Bits = 0;
    for (int I = 0; I < Place.Bits; ++I)
      Bits |= (Pixel[(Place.Offset + I) / 8] >> (Place.Offset + I) % 8 & 1U) << I;
    return Bits;
  });
}

Color afterWriting(cl_image_format Format, Color Written) {
  return assemble(Format, [&](int Channel) {
    return encodeChannel(Format, Channel, Written[sources(Format).find('0' + Channel)]);
  });
}

ImageModel::ImageModel(cl_mem_object_type Type, cl_image_format Format, std::array<int, 3> Size)
    : Type(Type), Format(Format), Size(Size), Bytes(pixelCount() * pixelSize(Format)) {
  std::mt19937 Random(Format.image_channel_order + Type);
  std::ranges::generate(Bytes, Random);
  // The first pixels hold the extremes of the unsigned and the signed levels.
  const uint8_t Extremes[] = {0xff, 0x00, 0x80, 0x7f};
  for (size_t I = 0; I < std::min(Bytes.size(), 4 * pixelSize(Format)); ++I)
    Bytes[I] = Extremes[I / pixelSize(Format)];
  const int Stride = Format.image_channel_data_type == CL_FLOAT        ? 4
                     : Format.image_channel_data_type == CL_HALF_FLOAT ? 2
                                                                       : 0;
  // Exponents near 0, so that the error of filtering can be judged absolutely.
  for (size_t Top = Stride - 1; Stride && Top < Bytes.size(); Top += Stride)
    Bytes[Top] = (Bytes[Top] & 0x81) | (Stride == 4 ? 0x3e : 0x38);
}

bool ImageModel::isArray() const { return Type == CL_MEM_OBJECT_IMAGE1D_ARRAY || Type == CL_MEM_OBJECT_IMAGE2D_ARRAY; }

int ImageModel::dimensions() const {
  if (Type == CL_MEM_OBJECT_IMAGE3D)
    return 3;
  return Type == CL_MEM_OBJECT_IMAGE2D || Type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? 2 : 1;
}

cl_image_desc ImageModel::descriptor() const {
  const auto Along = [&](int Axis) -> size_t { return Axis < dimensions() ? Size[Axis] : 0; };
  return {Type, Along(0), Along(1), Along(2), static_cast<size_t>(isArray() ? Size[dimensions()] : 0)};
}

Color ImageModel::pixel(std::array<int, 3> At) const {
  for (int Axis = 0; Axis < 3; ++Axis)
    if (At[Axis] < 0 || At[Axis] >= Size[Axis])
      return {0, 0, 0, sources(Format)[3] == '-' ? 1.0 : 0.0};
  return decodePixel(Format, &Bytes[((At[2] * Size[1] + At[1]) * Size[0] + At[0]) * pixelSize(Format)]);
}

Color ImageModel::sample(const SamplerModel &Sampler, std::array<float, 3> At) const {
  std::vector<Tap> Taps[3];
  for (int Axis = 0; Axis < 3; ++Axis)
    Taps[Axis] =
        Axis < dimensions()
            ? tapsAlong(Sampler, At[Axis], Size[Axis])
            : std::vector<Tap>{{static_cast<int>(std::clamp<float>(std::rint(At[Axis]), 0, Size[Axis] - 1)), 1}};
  Color Sum = {};
  for (const Tap &X : Taps[0])
    for (const Tap &Y : Taps[1])
      for (const Tap &Z : Taps[2]) {
        const Color Value = pixel({X.Index, Y.Index, Z.Index});
        for (int Component = 0; Component < 4; ++Component)
          Sum[Component] += X.Weight * Y.Weight * Z.Weight * Value[Component];
      }
  return Sum;
}

} // namespace weft::test
