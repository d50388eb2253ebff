find_package(GTest REQUIRED)
find_package(OpenCL REQUIRED)
find_program(WEFT_LIT lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
find_program(WEFT_FILECHECK FileCheck HINTS ${LLVM_TOOLS_BINARY_DIR} ${LLVM_INSTALL_PREFIX}/libexec/llvm REQUIRED)
cmake_path(GET WEFT_FILECHECK PARENT_PATH WEFT_LIT_TOOLS)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# Makes Weft the only platform of a test, with a cache that belongs to this build. The compiler checks its passes.
set(WEFT_TEST_ENVIRONMENT
    OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/etc/OpenCL/vendors
    OCL_ICD_FILENAMES=
    XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache
    WEFT_VERIFY=1)

if(WEFT_ARCHITECTURE STREQUAL X86)
  set(WEFT_OLDEST_CPU sse4.2)
else()
  set(WEFT_OLDEST_CPU neon)
endif()

add_subdirectory(api)
add_subdirectory(device)
add_subdirectory(differential)
add_subdirectory(kernels)
add_subdirectory(math)
add_subdirectory(reference)
add_subdirectory(runtime)

# The others test the compiler or the command, or start other programs.
if(CMAKE_CROSSCOMPILING)
  add_custom_target(quick-tests DEPENDS device-tests reference-tests weft-differential-player)
  return()
endif()

# Many hosts are written in Python. To load an instrumented driver, the interpreter needs the sanitizer's runtime.
if(WEFT_SANITIZE MATCHES "^(address|thread)")
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter Development.Embed)
  file(CONFIGURE OUTPUT python.c CONTENT [[
    #include <Python.h>
    int __lsan_is_turned_off(void) { return 1; }
    int main(int count, char **words) { return Py_BytesMain(count, words); }
  ]])
  add_executable(host-python ${CMAKE_CURRENT_BINARY_DIR}/python.c)
  target_link_libraries(host-python PRIVATE Python3::Python)
  set(WEFT_TEST_PYTHON host-python)
else()
  find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
  set(WEFT_TEST_PYTHON Python3::Interpreter)
endif()
add_subdirectory(checks)
add_subdirectory(capture)
add_subdirectory(cli)
add_subdirectory(frontend)
add_subdirectory(passes)
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND NOT WEFT_SANITIZE MATCHES thread)
  add_subdirectory(fuzz)
endif()
