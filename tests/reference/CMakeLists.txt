add_executable(reference-tests DefinitionTest.cpp DigestTest.cpp FlushingTest.cpp OneNanTest.cpp ShuffleTest.cpp
                               SteadinessTest.cpp VariationTest.cpp)
target_link_libraries(reference-tests PRIVATE weft-test-rig)
target_compile_definitions(reference-tests PRIVATE PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/programs")

# Runs the tests that match a filter, with the given settings.
function(weft_reference_test name filter)
  add_test(NAME reference/${name} COMMAND reference-tests --gtest_brief=1 --gtest_filter=${filter})
  set_property(TEST reference/${name} PROPERTY ENVIRONMENT ${WEFT_TEST_ENVIRONMENT} ${ARGN})
endfunction()

weft_reference_test(shuffle Shuffle.*)
weft_reference_test(variations Variation.*)
weft_reference_test(usual Definition.*:Digest.*:OneNan.* WEFT_REFERENCE=1 WEFT_THREADS=2)
set_tests_properties(reference/usual PROPERTIES LABELS quick)

set(wide WEFT_VECTOR_WIDTH=16)
if(WEFT_ARCHITECTURE STREQUAL X86)
  list(PREPEND wide WEFT_CPU=avx2)
endif()
foreach(settings
        "WEFT_THREADS=1"
        "WEFT_VECTOR_WIDTH=1"
        "WEFT_CPU=${WEFT_OLDEST_CPU}"
        "${wide};WEFT_DISABLE=cpu-costs"
        "WEFT_SPECIALIZE=always")
  string(REGEX REPLACE "WEFT_|;.*" "" name "${settings}")
  string(TOLOWER ${name} name)
  weft_reference_test(${name} Digest.* WEFT_REFERENCE=1 ${settings})
endforeach()

# Outside the reference, each variant must give the values that these tests name.
weft_reference_test(steady OneNan.*:Steadiness.*:Flushing.*:FlushedMath.* WEFT_SPECIALIZE=never)
weft_reference_test(steady-hot Steadiness.*:Flushing.* WEFT_SPECIALIZE=always)
weft_reference_test(steady-scalar Steadiness.*:Flushing.* WEFT_SPECIALIZE=always WEFT_VECTOR_WIDTH=1)
weft_reference_test(steady-${WEFT_OLDEST_CPU} OneNan.*:Steadiness.*:Flushing.*:FlushedMath.* WEFT_CPU=${WEFT_OLDEST_CPU})
if(WEFT_ARCHITECTURE STREQUAL X86)
  weft_reference_test(steady-avx2 Steadiness.*:Flushing.* WEFT_CPU=avx2)
endif()
