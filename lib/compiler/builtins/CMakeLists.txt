get_property(modules GLOBAL PROPERTY WEFT_BUILTIN_MODULES)
get_property(module_targets GLOBAL PROPERTY WEFT_BUILTIN_TARGETS)

set(pack ${CMAKE_CURRENT_BINARY_DIR}/builtins.pack)
add_custom_command(OUTPUT ${pack} COMMAND weft-pack ${pack} ${modules} DEPENDS weft-pack ${modules} ${module_targets}
                   COMMENT "Packing the builtins" VERBATIM)

set(base_header ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/opencl-c-base.h)
set(null_objects ${PROJECT_SOURCE_DIR}/kernel-lib/null-objects.h)
set(declarations ${PROJECT_SOURCE_DIR}/kernel-lib/declarations.h)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/Embedded)
configure_file(Embedded.S.in ${embedded}.S @ONLY)
add_custom_command(OUTPUT ${embedded}.o COMMAND ${CMAKE_C_COMPILER} -c ${embedded}.S -o ${embedded}.o
                   DEPENDS ${embedded}.S ${pack} ${base_header} ${null_objects} ${declarations} VERBATIM)

weft_compiler_library(weft-opaque-types SOURCES OpaqueTypes.cpp)
weft_compiler_library(weft-builtins SOURCES Builtins.cpp ${embedded}.o USES weft-opaque-types)
