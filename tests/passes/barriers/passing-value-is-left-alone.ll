; A region that neither uses nor changes a saved value does not touch its slot.
; RUN: weft-opt --kernel=k --passes=queries,normalize,cut %s | FileCheck %s
; CHECK-LABEL: region.2
; CHECK-NOT: %frame
; CHECK: ret void
define void @k(ptr addrspace(3) %cells) {
  %id = call i64 @weft.local.id.0()
  %cell = getelementptr i32, ptr addrspace(3) %cells, i64 %id
  %old = load i32, ptr addrspace(3) %cell
  call void @weft.barrier(i32 1)
  store i32 0, ptr addrspace(3) %cell
  call void @weft.barrier(i32 1)
  store i32 %old, ptr addrspace(3) %cell
  ret void
}
declare i64 @weft.local.id.0()
declare void @weft.barrier(i32) convergent
