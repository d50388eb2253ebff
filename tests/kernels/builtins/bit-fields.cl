// RUN: each-width run-kernels %s 37/37
#include "../expect.h"

TEST(bit_fields) {
  EXPECT(bitfield_insert(VARYING(uint, 0xFFFFFFFF), 0x312u, 8, 8), 0xFFFF12FF);
  EXPECT(bitfield_insert(VARYING(long, 1), -2l, 0, VARYING(uint, 64)), -2);
  EXPECT(bitfield_insert(VARYING(char2, 5, -6), (char2)-1, 8, VARYING(uint, 0)), 5, -6);
  EXPECT(bitfield_extract_signed(VARYING(uchar, 0x68), 3, 4), -3);
  EXPECT(bitfield_extract_signed(VARYING(short2, 0x0F00, 0x0700), 8, 4), -1, 7);
  EXPECT(bitfield_extract_signed(VARYING(int, -1), 32, VARYING(uint, 0)), 0);
  EXPECT(bitfield_extract_unsigned(VARYING(char, -1), 2, 5), 31);
  EXPECT(bitfield_extract_unsigned(VARYING(long, -1), 0, VARYING(uint, 64)), ULONG_MAX);
  EXPECT(bit_reverse(VARYING(uchar2, 1, 0x34)), 0x80, 0x2C);
  EXPECT(bit_reverse(VARYING(ulong, 6)), 0x6000000000000000);
}

TEST(dot_products) {
  EXPECT(dot(VARYING(uchar4, 255), (uchar4)255), 260100);
  EXPECT(dot(VARYING(char4, -128, 1, 2, 3), (char4)(-128, -1, 2, 3)), 16396);
  EXPECT(dot(VARYING(uchar4, 255, 0, 0, 1), (char4)-1), -256);
  EXPECT(dot_4x8packed_su_int(VARYING(uint, 0xFF000002), 0xFF000003), -249);
  EXPECT(dot_acc_sat(VARYING(uchar4, 1), (uchar4)1, UINT_MAX - 3), UINT_MAX);
  EXPECT(dot_acc_sat(VARYING(char4, -1), (uchar4)1, INT_MIN + 3), INT_MIN);
  EXPECT(dot_acc_sat_4x8packed_ss_int(VARYING(uint, 0x01FF0203), 0x01010101, 10), 15);
  const uint packed = VARYING(uint, 0xFF000002);
  EXPECT(dot_4x8packed_uu_uint(packed, 0xFE000003), 255 * 254 + 6);
  EXPECT(dot_4x8packed_ss_int(packed, 0xFE000003), 2 + 6);
  EXPECT(dot_4x8packed_us_int(packed, 0xFE000003), -510 + 6);
  EXPECT(dot_acc_sat_4x8packed_uu_uint(packed, 0xFE000003, UINT_MAX - 9), UINT_MAX);
  EXPECT(dot_acc_sat_4x8packed_us_int(packed, 0xFE000003, INT_MIN + 9), INT_MIN);
  EXPECT(dot_acc_sat_4x8packed_su_int(packed, 0xFE000003, 9), -254 + 6 + 9);
}
