#include "inputs.h"

// Vectors of three are stored with their padding.
kernel void k(BUFFERS) {
  RESULTS(float3);
  const float3 p = (float3)(any_float(WORD(0)), spread(WORD(1)), unit(WORD(2))), q = p.zxy * unit(WORD(3));
  PUT(cross(p, q)), PUT(normalize(p)), PUT(mix(p, q, 0.3f)), PUT(smoothstep(-1.0f, 1.0f, p)), PUT(degrees(p));
  PUT(radians(p)), PUT(sign(p)), PUT(step(p, q)), PUT((float3)(dot(p, q), length(p), distance(p, q)));
  PUT(convert_float3(normalize(convert_double3(p)) * length(convert_double3(q))));
}
