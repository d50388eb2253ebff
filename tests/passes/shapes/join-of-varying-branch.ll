; Constants that meet after a varying branch vary; after a uniform one they do not.
; RUN: weft-opt --kernel=k --passes=queries,normalize --print=shapes %s | FileCheck %s
; CHECK: %by.lane: varying
; CHECK: %by.argument: uniform
define void @k(i1 %flag) {
entry:
  %id = call i64 @weft.global.id.0()
  %odd = trunc i64 %id to i1
  br i1 %odd, label %then, label %first
then:
  br label %first
first:
  %by.lane = phi i32 [ 1, %entry ], [ 2, %then ]
  br i1 %flag, label %else, label %second
else:
  br label %second
second:
  %by.argument = phi i32 [ 1, %first ], [ 2, %else ]
  ret void
}
declare i64 @weft.global.id.0()
