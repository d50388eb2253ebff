// How kernels see images and samplers. Both C++ and the builtin library, which is OpenCL C, include this.
#pragma once

#ifdef __cplusplus
namespace weft::abi {
#endif

/// The bits of a Format that tell of images for which the usual, fastest code would be wrong.
enum ImageFormatFlag {
  ImageHasOneColumn = 1 << 29, ///< So a pixel has no neighbour that could be loaded with it.
  ImageExceeds2GiB = 1 << 30,  ///< So the offset of a pixel needs 64 bits.
};

/// An image argument is the address of one of these.
struct ImageDescriptor {
  unsigned long Pixels;     ///< The address of the first pixel.
  unsigned long RowPitch;   ///< In bytes.
  unsigned long SlicePitch; ///< In bytes: between the planes of a 3D image, or the layers of any array.
  int Width;
  int Height; ///< 1 where the image has no such dimension, as are Depth and Layers.
  int Depth;
  int Layers;
  unsigned int Format; ///< cl_channel_order << 16 | cl_channel_type, and ImageFormatFlags.
};

// A sampler is 64 bits that hold OpenCL C's own CLK_NORMALIZED_COORDS_*, CLK_ADDRESS_* and CLK_FILTER_* flags.

#ifdef __cplusplus
} // namespace weft::abi
#endif
