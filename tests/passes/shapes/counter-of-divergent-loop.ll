; A counter is the same in all lanes that are still in the loop, but not in those that have left.
; RUN: weft-opt --kernel=k --passes=queries,normalize --print=shapes %s | FileCheck %s
; CHECK: %count: uniform
; CHECK: %last: varying
define void @k() {
entry:
  %id = call i64 @weft.global.id.0()
  br label %loop
loop:
  %count = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %count, 1
  %more = icmp ult i64 %next, %id
  br i1 %more, label %loop, label %after
after:
  %last = phi i64 [ %next, %loop ]
  ret void
}
declare i64 @weft.global.id.0()
