# include() this in your project. It finds `weft` on PATH or under CMAKE_PREFIX_PATH.
#
#   add_weft_test(NAME name COMMAND program arguments... [OPTIONS flags of `weft run`...])
find_program(WEFT_PROGRAM weft REQUIRED)

function(add_weft_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" NAME "COMMAND;OPTIONS")
  list(POP_FRONT arg_COMMAND program)
  if(TARGET ${program})
    set(program $<TARGET_FILE:${program}>)
  endif()
  add_test(NAME ${arg_NAME} COMMAND ${WEFT_PROGRAM} run ${arg_OPTIONS} -- ${program} ${arg_COMMAND})
endfunction()
