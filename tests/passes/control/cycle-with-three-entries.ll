; A block of the cycle branches to two of its entries. Its value must still reach the phi of each.
; RUN: weft-opt --kernel=k --passes=queries,normalize,cut %s | FileCheck %s
; All entries share one variable of the loop that replaces the cycle.
; CHECK: [[NEXT:%[0-9]+]] = phi i32 [ %spent, {{.*}}[ %left, {{.*}}[ %passed, {{.*}}[ %spent, {{.*}}[ %less,
; CHECK: [[SHARED:%[0-9]+]] = phi i32 [ {{.*}} ], [ [[NEXT]],
; CHECK: %passed = phi i32 [ [[SHARED]],
; CHECK: %fuel = phi i32 [ [[SHARED]],
define void @k(ptr addrspace(1) %data, i1 %a, i1 %b, i1 %c) {
start:
  br i1 %a, label %second, label %choose
choose:
  br i1 %b, label %first, label %third
first:
  %left = phi i32 [ 1, %choose ], [ %less, %third ]
  br i1 %c, label %second, label %test
test:
  %spent = add i32 %left, -1
  %more = icmp sgt i32 %left, 0
  br i1 %more, label %third, label %second
second:
  %passed = phi i32 [ 1, %start ], [ %left, %first ], [ %spent, %test ]
  store i32 %passed, ptr addrspace(1) %data
  br label %third
third:
  %fuel = phi i32 [ 1, %choose ], [ %spent, %test ], [ %passed, %second ]
  %less = add i32 %fuel, -1
  %again = icmp sgt i32 %fuel, 0
  br i1 %again, label %first, label %done
done:
  ret void
}
