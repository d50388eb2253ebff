; Where a mask is known for most lanes, a shuffle of it could make the code generator load whole registers.
; RUN: weft-opt --kernel=k --passes=legalize %s | FileCheck %s --implicit-check-not=shufflevector
; CHECK: and <4 x i32> %{{.*}}, <i32 -1, i32 0, i32 0, i32 0>
; CHECK: @llvm.masked.load
define void @k(ptr %in, ptr %out, <4 x i32> %ids) {
  %positive = icmp sgt <4 x i32> %ids, zeroinitializer
  %mask = shufflevector <4 x i1> %positive, <4 x i1> <i1 poison, i1 false, i1 false, i1 false>, <4 x i32> <i32 0, i32 5, i32 6, i32 7>
  %values = call <4 x i32> @llvm.masked.load(ptr %in, <4 x i1> %mask, <4 x i32> zeroinitializer)
  store <4 x i32> %values, ptr %out
  ret void
}
