// The hot tier names rivals. Asking for one by rank or by text gives the same code, and not the first guess's.
// RUN: %avx2 --hot --schedules > %t.list
// RUN: FileCheck %s < %t.list
// RUN: %avx2 --hot --emit=asm > %t.first
// RUN: %avx2 --hot --emit=asm --schedule=rank=1 > %t.rank
// RUN: awk 'NR == 2 { print $NF }' %t.list | xargs %avx2 --hot --emit=asm --schedule > %t.text
// RUN: cmp %t.rank %t.text
// RUN: not cmp -s %t.rank %t.first
// RUN: not %avx2 --schedule=width=3 2>&1 | FileCheck %s --check-prefix=BAD
// CHECK: k: chosen
// CHECK-NEXT: k: rival
// BAD: width=3
kernel void k(global uint *data) {
  uint x = data[get_global_id(0)], steps = 0;
  for (; x > 1; steps++)
    x = x & 1 ? 3 * x + 1 : x / 2;
  data[get_global_id(0)] = steps;
}
