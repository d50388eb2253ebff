// An `asm` without instructions only holds the compiler back.
// RUN: each-width run-kernels %s 19/8
#include "../expect.h"

TEST(orders_accesses) {
  output[id] = 3;
  __asm__ volatile("");
  __asm__ volatile("# a mark\n nop; pause // and another");
  __asm__ volatile(" \n" ::: "memory");
  __asm__ volatile("" : "+m"(output[id]) : "r"(id));
  EXPECT(output[id], 3);
}

TEST(keeps_tied_operands) {
  int number = id, copy;
  float4 vector = (float4)(1, 2, 3, id);
  const global int *pointer = counting + id;
  __asm__("" : "+r"(number));
  __asm__ volatile("" : "+r"(vector), "=r"(copy), "+r"(pointer) : "r"(7), "1"(id + 2) : "memory");
  EXPECT(number, id);
  EXPECT(copy, id + 2);
  EXPECT(vector, 1, 2, 3, id);
  EXPECT(*pointer, id);
}
