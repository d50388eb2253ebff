; An 8-bit index can wrap between two lanes, and a 32-bit one keeps its stride only in the low bits.
; RUN: weft-opt --kernel=k --passes=queries,normalize --print=shapes %s | FileCheck %s
; CHECK: %byte: strided(1)
; CHECK: %from.byte: varying
; CHECK: %from.word: strided(1) in 32 bits
define void @k(i8 %bias, i32 %start) {
  %id = call i64 @weft.global.id.0()
  %low = trunc i64 %id to i8
  %byte = add i8 %low, %bias
  %from.byte = zext i8 %byte to i64
  %half = trunc i64 %id to i32
  %word = add i32 %half, %start
  %from.word = zext i32 %word to i64
  ret void
}
declare i64 @weft.global.id.0()
