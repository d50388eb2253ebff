; Where some work-items return before a barrier, the only cut is the barrier: a region has one way on.
; RUN: weft-opt --kernel=k --passes=queries,normalize,cut %s | FileCheck %s
; CHECK: region.1
; CHECK-NOT: region.2
define void @k(ptr addrspace(1) %data, i64 %limit) {
  %id = call i64 @weft.local.id.0()
  %own = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %inside = icmp ult i64 %id, %limit
  br i1 %inside, label %wait, label %leave
wait:
  call void @weft.barrier(i32 2)
  br label %leave
leave:
  store i32 1, ptr addrspace(1) %own
  ret void
}
declare i64 @weft.local.id.0()
declare void @weft.barrier(i32) convergent
