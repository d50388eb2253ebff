#include "weft/runtime/ImageFormat.h"

#include "weft/device/Profile.h"

#include <CL/cl_half.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <span>
#include <string_view>

namespace weft {
namespace {

enum class Encoding : uint8_t { Unorm, Snorm, Signed, Unsigned, Float };

struct ChannelType {
  cl_channel_type Name;
  Encoding Kind;
  /// Of each channel.
  std::array<uint8_t, 4> Bits;
  /// Of the word that holds all channels, the first at the top; 0 if each has its own.
  uint8_t PackedBytes = 0;
};

constexpr ChannelType ChannelTypes[] = {
    {CL_UNORM_INT8, Encoding::Unorm, {8, 8, 8, 8}},
    {CL_UNORM_INT16, Encoding::Unorm, {16, 16, 16, 16}},
    {CL_SNORM_INT8, Encoding::Snorm, {8, 8, 8, 8}},
    {CL_SNORM_INT16, Encoding::Snorm, {16, 16, 16, 16}},
    {CL_SIGNED_INT8, Encoding::Signed, {8, 8, 8, 8}},
    {CL_SIGNED_INT16, Encoding::Signed, {16, 16, 16, 16}},
    {CL_SIGNED_INT32, Encoding::Signed, {32, 32, 32, 32}},
    {CL_UNSIGNED_INT8, Encoding::Unsigned, {8, 8, 8, 8}},
    {CL_UNSIGNED_INT16, Encoding::Unsigned, {16, 16, 16, 16}},
    {CL_UNSIGNED_INT32, Encoding::Unsigned, {32, 32, 32, 32}},
    {CL_HALF_FLOAT, Encoding::Float, {16, 16, 16, 16}},
    {CL_FLOAT, Encoding::Float, {32, 32, 32, 32}},
    {CL_UNORM_SHORT_565, Encoding::Unorm, {5, 6, 5}, 2},
    {CL_UNORM_SHORT_555, Encoding::Unorm, {5, 5, 5}, 2},
    {CL_UNORM_INT_101010, Encoding::Unorm, {10, 10, 10}, 4},
    {CL_UNORM_INT_101010_2, Encoding::Unorm, {10, 10, 10, 2}, 4},
};

constexpr cl_channel_type AllSeparate[] = {CL_UNORM_INT8,     CL_UNORM_INT16,    CL_SNORM_INT8,   CL_SNORM_INT16,
                                           CL_SIGNED_INT8,    CL_SIGNED_INT16,   CL_SIGNED_INT32, CL_UNSIGNED_INT8,
                                           CL_UNSIGNED_INT16, CL_UNSIGNED_INT32, CL_HALF_FLOAT,   CL_FLOAT};
constexpr cl_channel_type Bytes[] = {CL_UNORM_INT8, CL_SNORM_INT8, CL_SIGNED_INT8, CL_UNSIGNED_INT8};
constexpr cl_channel_type Greys[] = {CL_UNORM_INT8, CL_UNORM_INT16, CL_HALF_FLOAT, CL_FLOAT};
constexpr cl_channel_type Depths[] = {CL_UNORM_INT16, CL_FLOAT};
constexpr cl_channel_type PackedThree[] = {CL_UNORM_SHORT_565, CL_UNORM_SHORT_555, CL_UNORM_INT_101010};
constexpr cl_channel_type PackedFour[] = {CL_UNORM_INT_101010_2};
constexpr cl_channel_type UnormBytes[] = {CL_UNORM_INT8};

struct ChannelOrder {
  cl_channel_order Name;
  std::string_view Stored; ///< The component of a colour that each channel holds.
  std::span<const cl_channel_type> SupportedTypes = {};
};

constexpr ChannelOrder ChannelOrders[] = {
    {CL_RGBA, "rgba", AllSeparate},
    {CL_RGBA, "rgba", PackedFour},
    {CL_BGRA, "bgra", Bytes},
    {CL_ARGB, "argb", UnormBytes},
    {CL_ABGR, "abgr", UnormBytes},
    {CL_sRGBA, "rgba", UnormBytes},
    {CL_sBGRA, "bgra", UnormBytes},
    {CL_RGB, "rgb", PackedThree},
    {CL_RG, "rg", AllSeparate},
    {CL_R, "r", AllSeparate},
    {CL_A, "a", Greys},
    {CL_INTENSITY, "r", Greys},
    {CL_LUMINANCE, "r", Greys},
    {CL_DEPTH, "r", Depths},
    {CL_RA, "ra"},
    {CL_Rx, "rx"},
    {CL_RGx, "rgx"},
    {CL_RGBx, "rgbx"},
    {CL_sRGB, "rgb"},
    {CL_sRGBx, "rgbx"},
};

template <class Row, size_t Count> const Row *findRow(const Row (&Table)[Count], cl_uint Name) {
  const Row *Found = std::ranges::find(Table, Name, &Row::Name);
  return Found == std::end(Table) ? nullptr : Found;
}

bool isSrgb(cl_channel_order Order) { return Order == CL_sRGBA || Order == CL_sBGRA; }

bool isOffered(cl_channel_order Order, cl_mem_object_type Type, bool Written) {
  const device::Profile &Offer = device::profile();
  if (Order == CL_DEPTH)
    return Offer.has("cl_khr_depth_images") && (Type == CL_MEM_OBJECT_IMAGE2D || Type == CL_MEM_OBJECT_IMAGE2D_ARRAY);
  if (Written && Type == CL_MEM_OBJECT_IMAGE3D && !Offer.has("cl_khr_3d_image_writes"))
    return false;
  return !Written || !isSrgb(Order) || Offer.has("cl_khr_srgb_image_writes");
}

float toSrgb(float Linear) {
  return Linear < 0.0031308f ? 12.92f * Linear : 1.055f * std::pow(Linear, 1 / 2.4f) - 0.055f;
}

/// To the nearest, ties to even, whatever the host's rounding mode: `remainder` is exact.
int64_t roundAndSaturate(float Value, int64_t Low, int64_t High) {
  if (std::isnan(Value))
    return 0;
  const float Clamped = std::clamp<float>(Value, Low, High);
  return static_cast<int64_t>(Clamped - std::remainder(Clamped, 1.0f));
}

/// The channel is the low Bits of the result.
int64_t encodeChannel(Encoding Kind, unsigned Bits, uint32_t Component) {
  const int64_t UnsignedMax = (int64_t{1} << Bits) - 1, SignedMax = UnsignedMax / 2;
  const auto Real = std::bit_cast<float>(Component);
  switch (Kind) {
  case Encoding::Unorm: return roundAndSaturate(Real * UnsignedMax, 0, UnsignedMax);
  case Encoding::Snorm: return roundAndSaturate(Real * SignedMax, ~SignedMax, SignedMax);
  case Encoding::Signed: return std::clamp<int64_t>(static_cast<int32_t>(Component), ~SignedMax, SignedMax);
  case Encoding::Unsigned: return std::min<int64_t>(Component, UnsignedMax);
  case Encoding::Float: break;
  }
  return Bits == 16 ? cl_half_from_float(Real, CL_HALF_RTE) : Component;
}

} // namespace

bool isValidFormat(cl_image_format Format) {
  const ChannelOrder *Order = findRow(ChannelOrders, Format.image_channel_order);
  const ChannelType *Type = findRow(ChannelTypes, Format.image_channel_data_type);
  if (!Order || !Type)
    return false;
  if (Type->Name == CL_UNORM_INT_101010_2)
    return Order->Name == CL_RGBA;
  if (Type->PackedBytes)
    return Order->Name == CL_RGB || Order->Name == CL_RGBx;
  // A pixel's size must be a power of two. CL_sRGB has no type but one that breaks that rule.
  return Order->Stored.size() != 3 || Order->Name == CL_sRGB;
}

std::vector<cl_image_format> supportedFormats(cl_mem_object_type Type, bool Written) {
  std::vector<cl_image_format> Formats;
  for (const ChannelOrder &Order : ChannelOrders)
    if (device::profile().hasImages() && isOffered(Order.Name, Type, Written))
      for (const cl_channel_type Channel : Order.SupportedTypes)
        Formats.push_back({Order.Name, Channel});
  return Formats;
}

bool isSupportedFormat(cl_image_format Format, cl_mem_object_type Type) {
  return std::ranges::any_of(supportedFormats(Type, false), [&](cl_image_format Listed) { return Listed == Format; });
}

bool canViewAs(cl_image_format Original, cl_image_format View) {
  const auto Linear = [](cl_channel_order Order) -> cl_channel_order {
    return Order == CL_sRGBA ? CL_RGBA : Order == CL_sBGRA ? CL_BGRA : Order;
  };
  const cl_channel_order From = Original.image_channel_order, To = View.image_channel_order;
  return Original.image_channel_data_type == View.image_channel_data_type &&
         (Linear(From) == Linear(To) || (From == CL_R && To == CL_DEPTH));
}

size_t pixelBytes(cl_image_format Format) {
  const ChannelType &Type = *findRow(ChannelTypes, Format.image_channel_data_type);
  return Type.PackedBytes ? Type.PackedBytes
                          : Type.Bits[0] / 8 * findRow(ChannelOrders, Format.image_channel_order)->Stored.size();
}

std::array<std::byte, 16> encodePixel(cl_image_format Format, const void *Color) {
  const ChannelOrder &Order = *findRow(ChannelOrders, Format.image_channel_order);
  const ChannelType &Type = *findRow(ChannelTypes, Format.image_channel_data_type);
  unsigned __int128 Pixel = 0;
  for (size_t Channel = 0; Channel < Order.Stored.size(); ++Channel) {
    // Only the components that the format has are read, since the colour of a depth image is a single float.
    const size_t Index = std::string_view("rgba").find(Order.Stored[Channel]);
    uint32_t Component = 0;
    std::memcpy(&Component, static_cast<const std::byte *>(Color) + Index * sizeof Component, sizeof Component);
    if (isSrgb(Order.Name) && Index < 3)
      Component = std::bit_cast<uint32_t>(toSrgb(std::bit_cast<float>(Component)));
    const unsigned Bits = Type.Bits[Channel];
    const unsigned __int128 Encoded = encodeChannel(Type.Kind, Bits, Component) & ((int64_t{1} << Bits) - 1);
    Pixel = Type.PackedBytes ? Pixel << Bits | Encoded : Pixel | Encoded << Channel * Bits;
  }
  return std::bit_cast<std::array<std::byte, 16>>(Pixel);
}

} // namespace weft
