# `cmake --install` gives a tree of the build tree's shape. Its parts find each other by relative paths.
install(TARGETS weft-bench weft-cli DESTINATION bin COMPONENT core)
install(TARGETS weft-icd DESTINATION lib COMPONENT core)
install(TARGETS weftc weft-recorder DESTINATION libexec/weft COMPONENT core)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share COMPONENT core)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/weft COMPONENT core)
install(DIRECTORY docs DESTINATION share/doc/weft COMPONENT core)

# Loaders need an absolute path, and the prefix is known only when installing.
install(CODE [[
  get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
  set(icd "${prefix}/etc/OpenCL/vendors/weft.icd")
  message(STATUS "Installing: $ENV{DESTDIR}${icd}")
  file(WRITE "$ENV{DESTDIR}${icd}" "${prefix}/lib/libweft.so\n")
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${icd}")
]] COMPONENT icd)

# The SPIR-V translator comes with all its libraries but the C library's, so that the tree needs nothing else.
if(WEFT_SPIRV_TRANSLATOR)
  file(REAL_PATH ${WEFT_SPIRV_TRANSLATOR} translator)
  install(PROGRAMS ${translator} DESTINATION libexec/weft/spirv RENAME llvm-spirv COMPONENT spirv)
  install(PROGRAMS cmake/llvm-spirv DESTINATION libexec/weft COMPONENT spirv)
  install(CODE "set(translator [[${translator}]])" COMPONENT spirv)
  install(CODE [[
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${translator}" RESOLVED_DEPENDENCIES_VAR libraries
         PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|m|pthread|rt)\\.so" CONFLICTING_DEPENDENCIES_PREFIX twice)
    foreach(name IN LISTS twice_FILENAMES)
      list(GET twice_${name} 0 first)
      list(APPEND libraries "${first}")
    endforeach()
    foreach(library IN LISTS libraries)
      get_filename_component(name "${library}" NAME)
      file(REAL_PATH "${library}" real)
      file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/libexec/weft/spirv" RENAME "${name}" TYPE FILE)
    endforeach()
  ]] COMPONENT spirv)
endif()
