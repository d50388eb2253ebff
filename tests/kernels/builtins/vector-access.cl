// RUN: each-width run-kernels %s --print=14 3/1 67/30 | FileCheck %s
#include "../expect.h"

constant short table[] = {9, 8, 7, 6, 5, 4, 3};

// Only an element's alignment is needed, and three elements at the buffer's end are not read or written as four.
// CHECK-DAG: loads 67/30: 0 0 0 0 0 0 0 0 0 0 0 0 0 0
TEST(loads) {
  EXPECT(vload2(id, counting + 1), 2 * id + 1, 2 * id + 2);
  EXPECT(vload4(id, counting + 3), 4 * id + 3, 4 * id + 4, 4 * id + 5, 4 * id + 6);
  EXPECT(vload8(id, (const global char *)counting + 1).s37, 2 * id + 1, 2 * id + 2);
  EXPECT(vload16(id, counting + 1).s0f, 16 * id + 1, 16 * id + 16);
  EXPECT(vload3(-1 - id, counting + ELEMENTS).z, ELEMENTS - 1 - 3 * id);
  EXPECT(vload3(id % 2, table + 1).z, id % 2 ? 3 : 6);
}

// CHECK-DAG: stores 3/1: 0 0 10 20 1 11 21 2 12 22 0 0 0 0
// CHECK-DAG: stores 67/30: 0 0 10 20 1 11 21 2 12 22 3 13 23 4
TEST(stores) {
  vstore3((int3)(0, 10, 20) + id, id, output + 1);
  vstore3((int3)id, -1 - id, output + ELEMENTS);

  half own[5] = {0};
  vstore2((half2)(1, id), id % 2, own + 1);
  EXPECT(vload4(0, own + 1), id % 2 ? (half4)(0, 0, 1, id) : (half4)(1, id, 0, 0));

  vstore2((int2)(id, -id), LOCAL_ID, shared + 1);
  EXPECT(shared[2 * LOCAL_ID + 2], -id);
}
