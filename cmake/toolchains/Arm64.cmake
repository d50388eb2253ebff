# Builds for AArch64 on Debian 12 for x86-64, with Debian's packages for arm64. Programs run under qemu-user.
include(${CMAKE_CURRENT_LIST_DIR}/Common.cmake)
weft_toolchain(arm64 CMAKE_SYSROOT)
set(WEFT_OLDEST_GLIBC 2.36)

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
foreach(language ASM C CXX)
  set(CMAKE_${language}_COMPILER_TARGET aarch64-linux-gnu)
endforeach()
set(CMAKE_CROSSCOMPILING_EMULATOR env QEMU_LD_PREFIX=${CMAKE_SYSROOT} ${CMAKE_CURRENT_LIST_DIR}/emulate-arm64)

# LLVM's headers and tools are this machine's. Debian 12 has no SPIR-V translator for them.
set(LLVM_DIR /usr/lib/llvm-22/lib/cmake/llvm)
set(CMAKE_STRIP /usr/lib/llvm-22/bin/llvm-strip CACHE FILEPATH "")
set(WEFT_SPIRV OFF CACHE BOOL "")
