// get_image_width and its relatives.
#include "pixels.h"

#define DEFINE_COMMON_QUERIES(ACCESS, TYPE, ...)                                                                       \
  BUILTIN int get_image_width(ACCESS TYPE image) { return DESCRIPTOR(image)->Width; }                                  \
  BUILTIN int get_image_channel_data_type(ACCESS TYPE image) {                                                         \
    return channel_type(weft_image_format(DESCRIPTOR(image)));                                                         \
  }                                                                                                                    \
  BUILTIN int get_image_channel_order(ACCESS TYPE image) { return channel_order(weft_image_format(DESCRIPTOR(image))); }
FOR_ACCESSES(FOR_IMAGES, DEFINE_COMMON_QUERIES)

#define DEFINE_HEIGHT(TYPE, ACCESS)                                                                                    \
  BUILTIN int get_image_height(ACCESS TYPE image) { return DESCRIPTOR(image)->Height; }

#define DEFINE_PLANE_QUERIES(TYPE, ACCESS)                                                                             \
  DEFINE_HEIGHT(TYPE, ACCESS)                                                                                          \
  BUILTIN int2 get_image_dim(ACCESS TYPE image) { return (int2)(get_image_width(image), get_image_height(image)); }
FOR_ACCESSES(DEFINE_PLANE_QUERIES, image2d_t)
FOR_ACCESSES(DEFINE_PLANE_QUERIES, image2d_array_t)
FOR_ACCESSES(DEFINE_PLANE_QUERIES, image2d_depth_t)
FOR_ACCESSES(DEFINE_PLANE_QUERIES, image2d_array_depth_t)

#define DEFINE_VOLUME_QUERIES(ACCESS)                                                                                  \
  DEFINE_HEIGHT(image3d_t, ACCESS)                                                                                     \
  BUILTIN int get_image_depth(ACCESS image3d_t image) { return DESCRIPTOR(image)->Depth; }                             \
  BUILTIN int4 get_image_dim(ACCESS image3d_t image) {                                                                 \
    return (int4)(get_image_width(image), get_image_height(image), get_image_depth(image), 0);                         \
  }
FOR_ACCESSES(DEFINE_VOLUME_QUERIES)

#define DEFINE_ARRAY_SIZE(TYPE, ACCESS)                                                                                \
  BUILTIN size_t get_image_array_size(ACCESS TYPE image) { return DESCRIPTOR(image)->Layers; }
FOR_ACCESSES(DEFINE_ARRAY_SIZE, image1d_array_t)
FOR_ACCESSES(DEFINE_ARRAY_SIZE, image2d_array_t)
FOR_ACCESSES(DEFINE_ARRAY_SIZE, image2d_array_depth_t)
