; Only the field that the routine reads goes in, and only the one that it changes comes back.
; RUN: weft-opt --kernel=k --passes=queries,bind-calls %s | FileCheck %s --implicit-check-not=alloca
; CHECK: [[RESULT:%[0-9]+]] = call { float } @step{{[.0-9]*}}(float %speed, i32 poison
; CHECK: extractvalue { float } [[RESULT]], 0
; CHECK: store i32 7
%Particle = type { float, float, i32 }

define void @k(ptr addrspace(1) %out, ptr addrspace(1) %tags, float %speed) {
  %particle = alloca %Particle
  %v = getelementptr %Particle, ptr %particle, i32 0, i32 1
  %tag = getelementptr %Particle, ptr %particle, i32 0, i32 2
  store float %speed, ptr %v
  store i32 7, ptr %tag
  call void @step(ptr %particle)
  %x = load float, ptr %particle
  store float %x, ptr addrspace(1) %out
  %kept = load i32, ptr %tag
  store i32 %kept, ptr addrspace(1) %tags
  ret void
}

define internal void @step(ptr %particle) {
  %v = getelementptr %Particle, ptr %particle, i32 0, i32 1
  %speed = load float, ptr %v
  %x = fmul float %speed, %speed
  store float %x, ptr %particle
  ret void
}
