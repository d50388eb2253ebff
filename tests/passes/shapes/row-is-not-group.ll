; The id of a row is the same in a vector, but not in a group.
; RUN: weft-opt --kernel=k --passes=queries,normalize --print=group-shapes %s | FileCheck %s
; RUN: weft-opt --kernel=k --passes=queries,normalize --print=shapes %s | FileCheck %s --check-prefix=VECTOR
; CHECK: %next: varying
; VECTOR: %next: uniform
define void @k() {
  %row = call i64 @weft.local.id.1()
  %next = add i64 %row, 1
  ret void
}
declare i64 @weft.local.id.1()
