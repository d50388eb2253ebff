# The compiler's libraries use LLVM's headers only. Each program then picks how it links LLVM.
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

add_library(weft-llvm-headers INTERFACE)
target_include_directories(weft-llvm-headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

# For the developers' tools, which link far sooner this way. weftc links statically, to start sooner.
if(NOT CMAKE_CROSSCOMPILING)
  find_library(WEFT_CLANG_LIBRARY NAMES clang-cpp libclang-cpp.so.22.1 HINTS ${LLVM_LIBRARY_DIR} REQUIRED)
endif()
add_library(weft-llvm-shared INTERFACE)
target_link_libraries(weft-llvm-shared INTERFACE weft-llvm-headers LLVM)

# Declares one folder of lib/compiler: weft_compiler_library(NAME SOURCES files... USES targets...)
function(weft_compiler_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC weft-llvm-headers ${arg_USES})
endfunction()
