# The native tester generates the kernels and runs the reference, and only the player is emulated. It takes the best
# instructions that the emulated CPU has: to the reference, those of AArch64 are all alike.
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)

function(weft_emulated_campaign name)
  add_test(NAME differential.${name}
           COMMAND ${WEFT_NATIVE_BUILD}/tests/bin/weft-differential --failures=${CMAKE_CURRENT_BINARY_DIR}/failures
                   --timeout=1000 --arm "--player=${emulator} $<TARGET_FILE:weft-differential-player>" ${ARGN})
  set_tests_properties(differential.${name} PROPERTIES ENVIRONMENT "${WEFT_TEST_ENVIRONMENT}")
endfunction()

weft_emulated_campaign(quick --random-schedules --count=20)
set_tests_properties(differential.quick PROPERTIES LABELS quick)

file(GLOB saved_cases CONFIGURE_DEPENDS kernels/*.cl)
weft_emulated_campaign(saved --no-shrink --with=WEFT_SPECIALIZE=never --with=WEFT_SPECIALIZE=always ${saved_cases})
weft_emulated_campaign(generated --seed=100 --count=100)
weft_emulated_campaign(scheduled --random-schedules --statements=1 --seed=200 --count=400)
weft_emulated_campaign(shapes --shapes --count=500)
