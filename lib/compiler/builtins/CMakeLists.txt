get_property(modules GLOBAL PROPERTY WEFT_BUILTIN_MODULES)
get_property(module_targets GLOBAL PROPERTY WEFT_BUILTIN_TARGETS)

if(CMAKE_CROSSCOMPILING)
  # The builtins are the same for every CPU.
  set(pack ${WEFT_NATIVE_BUILD}/lib/compiler/builtins/builtins.pack)
else()
  set(pack ${CMAKE_CURRENT_BINARY_DIR}/builtins.pack)
  add_custom_command(OUTPUT ${pack} COMMAND weft-pack ${pack} ${modules} DEPENDS weft-pack ${modules} ${module_targets}
                     COMMENT "Packing the builtins" VERBATIM)
endif()

set(base_header ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/opencl-c-base.h)
set(null_objects ${PROJECT_SOURCE_DIR}/kernel-lib/null-objects.h)
set(declarations ${PROJECT_SOURCE_DIR}/kernel-lib/declarations.h)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/Embedded)
configure_file(Embedded.S.in ${embedded}.S @ONLY)
set_source_files_properties(${embedded}.S PROPERTIES OBJECT_DEPENDS "${pack};${base_header};${null_objects};${declarations}")

weft_compiler_library(weft-opaque-types SOURCES OpaqueTypes.cpp)
weft_compiler_library(weft-builtins SOURCES Builtins.cpp ${embedded}.S USES weft-opaque-types)
