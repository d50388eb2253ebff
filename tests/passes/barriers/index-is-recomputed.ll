; Saving an index would lose its stride. A load must be saved, as memory may change.
; RUN: weft-opt --kernel=k --passes=queries,normalize,cut %s | FileCheck %s
; CHECK-LABEL: region.0
; CHECK: store i32 %old, ptr
; CHECK-NOT: store i64
; CHECK-LABEL: region.1
; CHECK-NOT: load i32, ptr addrspace(3)
; CHECK: %index = add i64 {{.*}}, 1
define void @k(ptr addrspace(3) %cells) {
  %id = call i64 @weft.local.id.0()
  %index = add i64 %id, 1
  %cell = getelementptr i32, ptr addrspace(3) %cells, i64 %index
  %old = load i32, ptr addrspace(3) %cell
  call void @weft.barrier(i32 1)
  store i32 %old, ptr addrspace(3) %cell
  ret void
}
declare i64 @weft.local.id.0()
declare void @weft.barrier(i32) convergent
