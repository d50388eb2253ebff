configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_test(NAME passes COMMAND ${WEFT_LIT} --verbose ${CMAKE_CURRENT_BINARY_DIR})
