; What is the same in the whole group takes no room in the frame.
; RUN: weft-opt --kernel=k --passes=queries,normalize,cut %s | FileCheck %s
; CHECK: store i32 %shared, ptr @weft.state
; CHECK-NOT: %frame
define void @k(ptr addrspace(1) %data) {
  %shared = load i32, ptr addrspace(1) %data
  call void @weft.barrier(i32 2)
  %id = call i64 @weft.local.id.0()
  %own = getelementptr i32, ptr addrspace(1) %data, i64 %id
  store i32 %shared, ptr addrspace(1) %own
  ret void
}
declare i64 @weft.local.id.0()
declare void @weft.barrier(i32) convergent
