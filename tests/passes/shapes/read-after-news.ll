; A work-item that has won a lock reads what the last holder left, so one address no longer gives one value.
; RUN: weft-opt --kernel=k --passes=queries,normalize --print=group-shapes %s | FileCheck %s
; CHECK: %before: uniform
; CHECK: %under_lock: varying
; CHECK: %past_barrier: uniform
define void @k(ptr addrspace(1) %lock, ptr addrspace(1) %data) {
  %before = load i32, ptr addrspace(1) %data
  %held = atomicrmw xchg ptr addrspace(1) %lock, i32 1 acquire
  %won = icmp eq i32 %held, 0
  br i1 %won, label %inside, label %leave
inside:
  %under_lock = load i32, ptr addrspace(1) %data
  call void @weft.barrier(i32 2)
  %past_barrier = load i32, ptr addrspace(1) %data
  br label %leave
leave:
  ret void
}
declare void @weft.barrier(i32) convergent
