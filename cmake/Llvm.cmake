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

# Reading these is most of the time that a file of the compiler takes.
set(common_headers
    ADT/PostOrderIterator ADT/SetVector ADT/SmallVectorExtras ADT/StringExtras Analysis/LoopInfo Analysis/ValueTracking
    IR/Dominators IR/IRBuilder IR/InstIterator IR/IntrinsicInst IR/Module IR/PatternMatch Transforms/Utils/BasicBlockUtils)
list(TRANSFORM common_headers REPLACE ".+" "<llvm/\\0.h>")
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(weft-llvm-precompiled OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(weft-llvm-precompiled PRIVATE weft-llvm-headers)
target_precompile_headers(weft-llvm-precompiled PRIVATE ${common_headers})
# The result holds its own path. So that clones still share objects, ccache leaves it alone, and hashes this in its place.
set_target_properties(weft-llvm-precompiled PROPERTIES CXX_COMPILER_LAUNCHER "")
file(CONFIGURE OUTPUT CMakeFiles/weft-llvm-precompiled.dir/cmake_pch.hxx.pch.sum
     CONTENT "${LLVM_PACKAGE_VERSION} ${common_headers}")
# CMake's own options would name the header once more, by a path that ccache does not make relative.
set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -include-pch <PCH_FILE>)

# Declares one folder of lib/compiler: weft_compiler_library(NAME SOURCES files... USES targets...)
function(weft_compiler_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC weft-llvm-headers ${arg_USES})
  target_precompile_headers(${name} REUSE_FROM weft-llvm-precompiled)
endfunction()
