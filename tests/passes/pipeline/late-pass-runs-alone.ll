; A mask that crosses a branch becomes integers. A pass that needs an earlier one says so.
; RUN: weft-opt --kernel=k --passes=legalize %s | FileCheck %s
; RUN: not weft-opt --kernel=k --passes=widen %s 2>&1 | FileCheck %s --check-prefix=EARLY
; CHECK: phi <8 x i32>
; EARLY: the pass 'widen' cannot run at this place
define <8 x i32> @k(<8 x i32> %x, i1 %skips) {
entry:
  %negative = icmp slt <8 x i32> %x, zeroinitializer
  br i1 %skips, label %join, label %test
test:
  %large = icmp sgt <8 x i32> %x, splat (i32 9)
  br label %join
join:
  %mask = phi <8 x i1> [ %negative, %entry ], [ %large, %test ]
  %result = select <8 x i1> %mask, <8 x i32> %x, <8 x i32> zeroinitializer
  ret <8 x i32> %result
}
