// Program-scope variables start at their initial values, and all kernels of the program share them.
// RUN: each-width run-kernels %s 1
#include "../expect.h"

constant int Primes[] = {2, 3, 5};
global int Table[4] = {10, 20, 30, 40};
global int Zeroed[1000];
global struct {
  char tag;
  global int *inner;
  constant int *prime;
  float3 vector;
} Links = {'x', &Table[2], &Primes[1], (float3)(1, 2, 3)};
global int *constant Fixed[] = {Table, Zeroed};

static int next(void) {
  static global int counter = 7;
  return counter++;
}

TEST(first_reads_and_writes) {
  EXPECT(*Links.inner + *Links.prime + Links.tag + Zeroed[999], 33 + 'x');
  EXPECT(Links.vector, (float3)(1, 2, 3));
  EXPECT(next(), 7);
  *Links.inner = 31;
  Fixed[counting[1]][5] = 6;
}

TEST(second_sees_the_writes) {
  EXPECT(Table[2] + Zeroed[5], 37);
  EXPECT(next(), 8);
  EXPECT_TRUE(Links.prime == &Primes[1]);
}
