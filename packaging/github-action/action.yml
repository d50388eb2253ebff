name: Set up Weft
description: Makes Weft, an OpenCL device that runs on the CPU, the OpenCL platform of the job's later steps.

inputs:
  package:
    description: The path or address of Weft's tarball.
    required: true
  profile:
    description: A device to stand in for, such as gpu, or the path of a profile.
    default: ""

outputs:
  cache-dir:
    description: The folder of compiled kernels, to give to actions/cache.
    value: ${{ steps.install.outputs.cache-dir }}

runs:
  using: composite
  steps:
    - id: install
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
        PROFILE: ${{ inputs.profile }}
      run: '"$GITHUB_ACTION_PATH/install.sh"'
