add_library(weft-differential-playing STATIC Case.cpp Device.cpp Player.cpp)
target_link_libraries(weft-differential-playing PUBLIC OpenCL::OpenCL)
add_executable(weft-differential-player PlayerMain.cpp)
target_link_libraries(weft-differential-player PRIVATE weft-differential-playing)

if(CMAKE_CROSSCOMPILING)
  include(Emulated.cmake)
  return()
endif()

add_library(
  weft-differential-parts STATIC
  Campaign.cpp CheckerTrial.cpp Configuration.cpp Planting.cpp Shrinker.cpp Subject.cpp
  generator/Buffers.cpp generator/Calls.cpp generator/Collectives.cpp generator/Control.cpp generator/Frame.cpp
  generator/Functions.cpp generator/Groups.cpp generator/Idioms.cpp generator/Indices.cpp generator/Plan.cpp
  generator/Private.cpp generator/Shapes.cpp generator/Slices.cpp generator/Values.cpp generator/Waiting.cpp
  generator/Writer.cpp
  reference/ArmEstimates.cpp
  reference/Instrumentation.cpp reference/Intrinsic.cpp reference/Machine.cpp reference/Memory.cpp
  reference/Reference.cpp reference/ScalarKernel.cpp)
target_include_directories(weft-differential-parts PUBLIC .)
# The reference's kernels look SLEEF's functions up in the process.
find_library(WEFT_DIFFERENTIAL_SLEEF sleef REQUIRED)
target_link_libraries(weft-differential-parts PUBLIC weft-check weft-device weft-frontend weft-lowering weft-values
                      ${WEFT_CLANG_LIBRARY} weft-llvm-shared weft-differential-playing
                      -Wl,--push-state,--no-as-needed ${WEFT_DIFFERENTIAL_SLEEF} -Wl,--pop-state)

add_executable(weft-differential Main.cpp)
target_link_libraries(weft-differential PRIVATE weft-differential-parts)

add_executable(weft-differential-self-test SelfTest.cpp)
target_link_libraries(weft-differential-self-test PRIVATE weft-differential-parts GTest::gmock_main)

file(GLOB saved_cases CONFIGURE_DEPENDS kernels/*.cl)
set(failures --failures=${CMAKE_CURRENT_BINARY_DIR}/failures)
add_test(NAME differential.self-test COMMAND weft-differential-self-test)
add_test(NAME differential.generated COMMAND weft-differential --count=120 ${failures})
add_test(NAME differential.scheduled COMMAND weft-differential --random-schedules --seed=200 --count=100 ${failures})
add_test(NAME differential.shapes COMMAND weft-differential --shapes --count=250 --every-construct ${failures})
add_test(NAME differential.checked COMMAND weft-differential --check --count=20 --with=WEFT_SPECIALIZE=never ${failures})
add_test(NAME differential.checked-saved
         COMMAND weft-differential --check --no-shrink --with=WEFT_SPECIALIZE=never ${failures}
                 ${CMAKE_CURRENT_SOURCE_DIR}/kernels/vector-of-pointers-shares-a-scalar-base.cl)
add_test(NAME differential.planted COMMAND weft-differential --plant --count=20 --with=WEFT_SPECIALIZE=never ${failures})
add_test(NAME differential.saved
         COMMAND weft-differential --no-shrink ${failures} --with=WEFT_SPECIALIZE=never --with=WEFT_SPECIALIZE=always
                 --with=WEFT_VECTOR_WIDTH=4 --with=WEFT_VECTOR_WIDTH=16 --with=WEFT_CPU=${WEFT_OLDEST_CPU}
                 --with=WEFT_SCHEDULE=seed=1 ${saved_cases})
add_test(NAME differential.widest
         COMMAND weft-differential --no-shrink ${failures}
                 "--with=WEFT_SPECIALIZE=always WEFT_SCHEDULE=width=64,dimension=0"
                 ${CMAKE_CURRENT_SOURCE_DIR}/kernels/row-of-one-in-many-registers.cl)
set_tests_properties(differential.self-test differential.generated differential.scheduled differential.checked
                     differential.shapes
                     differential.planted differential.checked-saved differential.saved differential.widest
                     PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT}")
