# Set the CI/CD variable PACKAGE_URL to the address of Weft's .deb, and replace clinfo with your tests.
opencl-tests:
  image: debian:12
  variables:
    WEFT_CACHE_DIR: $CI_PROJECT_DIR/.weft-cache
  cache:
    key: weft
    paths: [.weft-cache]
  before_script:
    - apt-get update
    - apt-get install -y --no-install-recommends ca-certificates clinfo curl ocl-icd-libopencl1
    - curl --fail --location --output /tmp/weft.deb "$PACKAGE_URL"
    - apt-get install -y /tmp/weft.deb
    # The runner may restore the folder writable by all, and Weft would not trust it.
    - mkdir -p "$WEFT_CACHE_DIR" && chmod -R go-w "$WEFT_CACHE_DIR"
    - weft info
  script:
    - weft run --profile gpu --kernel-timeout 60 -- clinfo --list
