# libexec/weft holds the compiler, what its kernels are linked with, and what a machine may lack.
set(WEFT_PRIVATE_DIR ${PROJECT_BINARY_DIR}/libexec/weft)

# Copies a library of the system, without its debugging information, into the build tree and the installed one.
function(weft_bundle path name)
  set(copy ${WEFT_PRIVATE_DIR}/${name})
  cmake_path(GET name PARENT_PATH folder)
  file(MAKE_DIRECTORY ${WEFT_PRIVATE_DIR}/${folder})
  file(REMOVE ${copy})
  execute_process(COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-strip --strip-unneeded ${path} -o ${copy}
                  COMMAND_ERROR_IS_FATAL ANY)
  install(FILES ${copy} DESTINATION libexec/weft/${folder} COMPONENT core)
endfunction()

# A library that has nothing but its name, and what the caller adds.
function(weft_empty_library target name)
  cmake_path(GET name PARENT_PATH folder)
  cmake_path(GET name FILENAME file)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.c CONTENT "")
  add_library(${target} SHARED ${PROJECT_BINARY_DIR}/empty.c)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${file} SUFFIX "" SKIP_BUILD_RPATH ON
                                             LIBRARY_OUTPUT_DIRECTORY ${WEFT_PRIVATE_DIR}/${folder})
  install(TARGETS ${target} DESTINATION libexec/weft/${folder} COMPONENT core)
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

# `weft run` offers these where the machine has no loader, or none under the name that some programs open.
find_package(OpenCL REQUIRED)
weft_bundle(${OpenCL_LIBRARY} loader/libOpenCL.so.1)
weft_empty_library(weft-unversioned-loader unversioned-loader/libOpenCL.so)
target_link_libraries(weft-unversioned-loader PRIVATE -Wl,--no-as-needed OpenCL::OpenCL)
