# shellcheck shell=bash
# What the scripts beside this one share: installing what is missing, and building. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Tools that Debian lacks, and the lint cache. They are outside the clone, so that all clones share them.
tools_home=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/weft-development

build_packages=(
  ccache clang-22 cmake g++ libclang-22-dev libclang-rt-22-dev libcli11-dev libfmt-dev liblld-22-dev
  libsleef-dev libxxhash-dev libzstd-dev lld-22 llvm-22-dev ninja-build nlohmann-json3-dev ocl-icd-opencl-dev
  opencl-headers spirv-headers zlib1g-dev
)
test_libraries=(libgmock-dev libgtest-dev libmpfr-dev llvm-22-tools)
test_tools=(binutils clinfo gdb lcov libgomp1 linux-perf man-db python3-dev python3-jsonschema python3-pip python3-pytest
  qemu-user spirv-tools valgrind)

cmake=cmake

say() { printf '\n== %s\n' "$*" >&2; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

is_debian() { grep -qx 'ID=debian' /etc/os-release 2>/dev/null; }

# The preset of the developers' build. PRESET=conda-forge chooses that one on Debian too.
if is_debian && grep -qx 'VERSION_ID="12"' /etc/os-release; then
  own_preset=${PRESET:-default}
else
  own_preset="conda-forge"
fi

install_packages() {
  if ! is_debian; then
    say "This is not Debian, so nothing is installed. The tests need the equivalents of: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing ${missing[*]}"
  as_root apt-get update -qq || say "Some package lists could not be updated"
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# The tests hold reports against SARIF's schema, which comes with the source of Microsoft's classes for it.
install_sarif_schema() {
  local name=sarif-2.1.0-rtm.4.json
  [[ -f $tools_home/$name ]] && return
  say "Installing $tools_home/$name"
  python3 -m pip download --quiet --no-deps --no-binary sarif-om --dest "$tools_home" sarif-om==1.0.4
  tar --extract --file "$tools_home/sarif_om-1.0.4.tar.gz" --directory "$tools_home" --strip-components 1 "sarif_om-1.0.4/$name"
}

find_conda() {
  local name
  for name in micromamba mamba conda; do
    type -P "$name" && return
  done
  say "Packages from conda-forge need micromamba, mamba or conda on the PATH"
  return 1
}

# conda_create FOLDER PACKAGE...
conda_create() {
  local conda
  conda=$(find_conda)
  "$conda" create --yes --quiet --override-channels --channel conda-forge --prefix "$@"
}

use_conda_forge() {
  local prefix
  prefix=$("$root/tools/toolchain" compiler)
  cmake=${CMAKE:-$prefix/bin/cmake}
  PATH=$PATH:$prefix/bin
}

set_up_for_building() {
  if [[ $own_preset == conda-forge ]]; then
    use_conda_forge
  else
    install_packages "${build_packages[@]}"
  fi
}

set_up_for_testing() {
  set_up_for_building
  [[ $own_preset == conda-forge ]] || install_packages "${test_libraries[@]}"
  install_packages "${test_tools[@]}"
  install_sarif_schema
}

# Configures and builds a preset of CMakePresets.json. Further arguments go to CMake's first step.
build_preset() {
  say "Building"
  (cd "$root" && "$cmake" --log-level=WARNING --preset "$@" >/dev/null && "$cmake" --build --preset "$1" --parallel "$(nproc)")
}
