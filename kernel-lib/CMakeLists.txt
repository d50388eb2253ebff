find_program(WEFT_BUILTINS_CLANG clang HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(WEFT_BUILTINS_OPT opt HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)

set(builtin_flags
    --target=spir64-unknown-unknown -cl-std=CL3.0 -Xclang -cl-ext=+all -O1 -Xclang -disable-llvm-passes
    -Xclang -no-enable-noundef-analysis -Xclang -disable-lifetime-markers -fno-strict-aliasing -ffp-contract=off
    -cl-fp32-correctly-rounded-divide-sqrt -Wall -Wextra $<$<BOOL:${WEFT_WERROR}>:-Werror>
    -I${CMAKE_CURRENT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include)

# Only what asks for it is inlined here. A vector overload that held 16 copies of a scalar body would be slow to load.
# Choices become selects before InstCombine can sink their operands into branches.
set(builtin_passes
    "always-inline,function(lower-expect,sroa,simplifycfg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg),globaldce")

# Adds the .cl files of the calling folder to the library. The target weft-builtins-FOLDER compiles just those.
function(weft_builtins)
  set(outputs)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source STEM stem)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${stem}.bc)
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${WEFT_BUILTINS_CLANG} ${builtin_flags} -MD -MF ${output}.d -MT ${output} -emit-llvm -c ${source}
              -o ${output}.raw
      COMMAND ${WEFT_BUILTINS_OPT} -mtriple=unknown -passes=${builtin_passes} ${output}.raw -o ${output}
      DEPENDS ${source}
      BYPRODUCTS ${output}.raw
      DEPFILE ${output}.d
      COMMENT "Compiling the builtins of ${stem}.cl"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND outputs ${output})
  endforeach()
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  add_custom_target(weft-builtins-${folder} DEPENDS ${outputs})
  set_property(GLOBAL APPEND PROPERTY WEFT_BUILTIN_MODULES ${outputs})
  set_property(GLOBAL APPEND PROPERTY WEFT_BUILTIN_TARGETS weft-builtins-${folder})
endfunction()

file(GLOB families CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(family IN LISTS families)
  cmake_path(GET family PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
