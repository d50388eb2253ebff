# Packs the tarball, which needs nothing of conda but a loader. tools/package sets both variables.
package:
  name: weft-opencl
  version: ${{ env.get("VERSION") }}

source:
  path: ${{ env.get("TREE") }}

build:
  # So that both architectures' files can lie in one folder.
  string: ${{ target_platform | replace("-", "_") }}_0
  script:
    - cp -R bin lib libexec share "$PREFIX"
    - mkdir -p "$PREFIX/etc/OpenCL/vendors"
    - echo "$PREFIX/lib/libweft.so" >"$PREFIX/etc/OpenCL/vendors/weft.icd"
  dynamic_linking:
    # The parts find each other by themselves.
    binary_relocation: false

requirements:
  run:
    - __glibc >=2.28
    - ocl-icd

tests:
  - script:
      - weft info

about:
  summary: An OpenCL device that runs on the CPU
  license: Apache-2.0
  license_file: share/doc/weft/LICENSE
