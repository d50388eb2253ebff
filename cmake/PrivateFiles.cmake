# libexec/weft holds the compiler and what its kernels are linked with.
set(WEFT_PRIVATE_DIR ${PROJECT_BINARY_DIR}/libexec/weft)
file(MAKE_DIRECTORY ${WEFT_PRIVATE_DIR})

# Links a file of the system into the build tree, and copies it into the installed one.
function(weft_bundle path name)
  file(REAL_PATH ${path} real)
  file(CREATE_LINK ${real} ${WEFT_PRIVATE_DIR}/${name} SYMBOLIC)
  install(FILES ${real} DESTINATION libexec/weft RENAME ${name} COMPONENT core)
endfunction()

set(WEFT_SLEEF_SONAME libsleef.so.3)
find_library(WEFT_SLEEF_LIBRARY ${WEFT_SLEEF_SONAME} REQUIRED)
weft_bundle(${WEFT_SLEEF_LIBRARY} ${WEFT_SLEEF_SONAME})

# What LLVM calls where the CPU lacks an instruction, such as conversions to half.
find_library(WEFT_COMPILER_RT_LIBRARY
  NAMES libclang_rt.builtins-${CMAKE_SYSTEM_PROCESSOR}.a libclang_rt.builtins.a
  HINTS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib
  PATH_SUFFIXES linux ${LLVM_HOST_TRIPLE}
  REQUIRED)
weft_bundle(${WEFT_COMPILER_RT_LIBRARY} compiler-rt.a)
