# WEFT_SANITIZE instruments the driver, the command and their tests. The address and undefined-behaviour sanitizers also
# get our part of the compiler, which has one thread.
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

# For libraries that others' programs load. ThreadSanitizer cannot see a private runtime's guards of static variables, and
# would report races on them.
if(NOT WEFT_SANITIZE MATCHES thread)
  set(WEFT_PRIVATE_CXX_RUNTIME -static-libstdc++ -static-libgcc)
endif()

# Each pattern matches the start of a folder's path, so a lone $ is the top folder.
set(instrumented_folders icd lib/ tools/weft$ tests/api tests/cli tests/device tests/fuzz tests/runtime)
set(compiler_folders lib/compiler tools/weftc tools/weft-opt tools/weft-pack)
set(sanitizer_options -fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all -gline-tables-only)
# Building takes longer than the tests do, so only the fuzzers are optimised.
if(WEFT_SANITIZE MATCHES fuzzer)
  list(APPEND sanitizer_options -O1)
  set(plain_folders ${compiler_folders})
elseif(WEFT_SANITIZE MATCHES address)
  # LLVM's inline allocators would poison memory that its plain libraries then hand out.
  list(APPEND sanitizer_options -O0 -D__asan_poison_memory_region=__asan_unpoison_memory_region)
  list(APPEND instrumented_folders $ ${compiler_folders} tests/frontend)
  set(plain_folders kernel-lib)
else()
  list(APPEND sanitizer_options -O0)
  set(plain_folders ${compiler_folders} lib/abi lib/files) # The compiler links these too.
endif()
list(JOIN instrumented_folders | instrumented_folders)
list(JOIN plain_folders | plain_folders)

function(weft_sanitize_folder folder)
  file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${folder})
  if(name MATCHES "^(${plain_folders})")
    return()
  endif()

  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(name MATCHES "^(${instrumented_folders})" AND NOT type MATCHES "UTILITY|INTERFACE")
      target_compile_options(${target} PRIVATE ${sanitizer_options})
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
  # Sanitizers call this file's dlsym before they have started. Optimised, it calls no inline function of another file.
  cmake_language(DEFER CALL set_source_files_properties lib/recorder/Interposer.cpp DIRECTORY lib/recorder
                 PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-O2")
  # The benchmark's references would take too long instrumented, but its threads must be seen to meet.
  cmake_language(DEFER CALL set_source_files_properties tools/bench/Machine.cpp DIRECTORY tools/bench
                 PROPERTIES COMPILE_OPTIONS -fsanitize=${WEFT_SANITIZE})
endif()
