// The other tests mean nothing unless a wrong value, or a work-item that checks nothing, fails.
// RUN: not run-kernels %s 20/10 2>&1 | FileCheck %s
#include "expect.h"

// CHECK-DAG: wrong_value 20/10: work-item 13 got 0xd and not 0x0 on line [[@LINE+1]]
TEST(wrong_value) { EXPECT(counting[id], id == 13 ? 0 : id); }

// CHECK-DAG: wrong_sign 20/10: work-item 0 got 0x80000000 and not 0x0
TEST(wrong_sign) { EXPECT(VARYING(float3, 1, 2, -0.0f), 1, 2, 0); }

// CHECK-DAG: no_check 20/10: work-item 7 checked nothing
TEST(no_check) {
  if (id != 7)
    EXPECT(counting[id], id);
}
