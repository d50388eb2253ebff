; The routine could reach the variable through the stored address too, so it must not work on a copy.
; RUN: weft-opt --kernel=k --passes=queries,bind-calls %s | FileCheck %s
; CHECK: %cell = alloca i32
; CHECK: call void @bump{{[.0-9]*}}(ptr %cell,
define void @k(ptr addrspace(1) %slot) {
  %cell = alloca i32
  store ptr %cell, ptr addrspace(1) %slot
  call void @bump(ptr %cell)
  ret void
}

define internal void @bump(ptr %cell) {
  store i32 1, ptr %cell
  ret void
}
