#include "inputs.h"

kernel void k(BUFFERS) {
  RESULTS(ulong);
  const float x = any_float(WORD(0));
  const double y = any_double(WORD(1));
  const ulong big = upsample(WORD(2), WORD(3)) >> WORD(4) % 64;
  PUT((int)x), PUT((uint)x), PUT((long)x), PUT((ulong)x), PUT((uchar)x), PUT((short)x), PUT((int)y), PUT((uint)y);
  PUT((long)y), PUT((ulong)y), PUT((int)any_half(WORD(5))), PUT(convert_int_rtp(x)), PUT(convert_uchar_sat_rte(x));
  PUT(as_uint((float)big)), PUT(as_ulong((double)big)), PUT(as_uint((float)WORD(2))), PUT(as_uint((float)y));
  PUT(as_ulong((double)x)), PUT(as_ushort((half)x)), PUT(as_ushort((half)y)), PUT(as_uint(convert_float_rtz(y)));
  PUT(as_uint(vload_half(ID, (global const half *)in))), PUT((int)WORD(0) / (int)(WORD(1) % 3));
  vstore_half_rtn(x, 0, (global half *)next);
}
