# Installs the licences of what is linked into Weft's own files or lies beside them.
function(weft_install_licences name folder)
  install(DIRECTORY ${folder}/ DESTINATION share/doc/weft/licenses/${name} COMPONENT core ${ARGN})
endfunction()

function(weft_install_conda_licences prefix)
  foreach(name IN LISTS ARGN)
    weft_install_licences(${name} ${prefix}/licenses/${name})
  endforeach()
endfunction()

if(WEFT_CONDA_PREFIX)
  weft_install_conda_licences(${WEFT_CONDA_PREFIX} cli11 fmt llvmdev nlohmann_json ocl-icd opencl-headers sleef spirv-headers
                              xxhash zlib zstd)
  weft_install_licences(gcc ${WEFT_CONDA_PREFIX}/share/licenses/gcc-libs)
else()
  foreach(name gcc-12-base libclang-rt-22-dev libcli11-dev libfmt-dev libsleef3 libxxhash-dev libzstd-dev nlohmann-json3-dev
               ocl-icd-libopencl1 opencl-c-headers spirv-headers zlib1g-dev)
    weft_install_licences(${name} ${CMAKE_SYSROOT}/usr/share/doc/${name} FILES_MATCHING PATTERN copyright)
  endforeach()
  # Debian's files only refer to these.
  weft_install_licences(common /usr/share/common-licenses)
endif()
if(WEFT_SPIRV)
  weft_install_conda_licences(${WEFT_SPIRV_PREFIX} libllvmspirv22 spirv-tools)
endif()
