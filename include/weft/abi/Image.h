// How kernels see images and samplers. Both C++ and the builtin library, which is OpenCL C, include this.
#pragma once

#ifdef __cplusplus
namespace weft::abi {
#endif

/// An image argument is the address of one of these.
struct ImageDescriptor {
  unsigned long Pixels;     ///< The address of the first pixel.
  unsigned long RowPitch;   ///< In bytes.
  unsigned long SlicePitch; ///< In bytes: between the planes of a 3D image, or the layers of any array.
  int Width;
  int Height; ///< 1 where the image has no such dimension, as are Depth and Layers.
  int Depth;
  int Layers;
  unsigned int Format; ///< The cl_channel_order in the high 16 bits, the cl_channel_type in the low 16.
};

// A sampler is 64 bits that hold OpenCL C's own CLK_NORMALIZED_COORDS_*, CLK_ADDRESS_* and CLK_FILTER_* flags.

#ifdef __cplusplus
} // namespace weft::abi
#endif
