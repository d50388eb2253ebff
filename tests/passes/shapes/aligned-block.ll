; Eight local ids start at a multiple of 8, so they share a block of 32 but not one of 4.
; RUN: weft-opt --kernel=k --passes=queries,normalize --print=shapes %s | FileCheck %s
; CHECK: %warp: uniform
; CHECK: %lane: strided(1)
; CHECK: %in.first: uniform
; CHECK: %quad: varying
; CHECK: %global.warp: varying
define void @k() {
  %id = call i64 @weft.local.id.0()
  %warp = lshr i64 %id, 5
  %lane = and i64 %id, 31
  %in.first = icmp ult i64 %id, 32
  %quad = lshr i64 %id, 2
  %global = call i64 @weft.global.id.0()
  %global.warp = lshr i64 %global, 5
  ret void
}
declare i64 @weft.global.id.0()
declare i64 @weft.local.id.0()
