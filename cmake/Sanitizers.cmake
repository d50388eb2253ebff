# WEFT_SANITIZE instruments what runs in the application's process, the command, and their tests. The compiler stays
# plain: sanitizers report false faults beside an LLVM that was built without them.
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

set(instrumented_folders "^(icd|lib/|tools/weft$|tests/(api|cli|device|fuzz))")
set(compiler_folders "^(lib/compiler|tools/weft(c|-opt|-pack))")
if(WEFT_SANITIZE MATCHES fuzzer)
  set(optimisation -O1)
else()
  set(optimisation -O0) # Building takes longer than the tests do.
  string(APPEND compiler_folders "|^lib/abi")
endif()

function(weft_sanitize_folder folder)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${folder})
  if(name MATCHES ${compiler_folders})
    return()
  endif()

  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(name MATCHES ${instrumented_folders} AND NOT type MATCHES "UTILITY|INTERFACE")
      target_compile_options(${target} PRIVATE -fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -gline-tables-only
                                               ${optimisation})
    endif()
    # A program that loads the instrumented driver needs the sanitizer's runtime, even if its own code is plain.
    if(type MATCHES "EXECUTABLE|SHARED|MODULE")
      target_link_options(${target} PRIVATE -fsanitize=${WEFT_SANITIZE} -fsanitize-link-c++-runtime)
    endif()
  endforeach()

  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    weft_sanitize_folder(${child})
  endforeach()
endfunction()

if(WEFT_SANITIZE)
  cmake_language(DEFER CALL weft_sanitize_folder ${PROJECT_SOURCE_DIR})
endif()
