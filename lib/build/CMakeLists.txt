find_path(WEFT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(weft-build STATIC
  Cache.cpp
  Compiler.cpp
  CompilerId.cpp
  CompilerProcess.cpp
  Digest.cpp
  EntryFormat.cpp
  Files.cpp
  HostCode.cpp
  HostCode${WEFT_ARCHITECTURE}.cpp
  Loader.cpp
  Loading.cpp
  Module.cpp
  PendingVariant.cpp
  ProgramBinary.cpp
  RaceRecord.cpp
  Variant.cpp
  WaitNotice.cpp)
set_target_properties(weft-build PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(weft-build SYSTEM PRIVATE ${WEFT_XXHASH_INCLUDE_DIR})
target_link_libraries(weft-build PUBLIC weft-abi weft-process weft-settings)
target_compile_definitions(weft-build PRIVATE WEFT_SLEEF_SONAME="${WEFT_SLEEF_SONAME}")
# For __builtin_cpu_supports. GCC's own library finds no feature on a CPU whose vendor it does not know.
target_link_libraries(weft-build PRIVATE ${WEFT_COMPILER_RT_LIBRARY})
