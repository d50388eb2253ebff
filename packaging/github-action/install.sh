#!/usr/bin/env bash
# The action's one step: unpacks Weft, tests it, and passes its variables on to later steps.
set -euo pipefail

prefix=$RUNNER_TEMP/weft
cache=$RUNNER_TEMP/weft-cache

unpack() {
  if [[ $1 == *://* ]]; then
    curl --fail --silent --show-error --location --retry 3 "$1"
  else
    cat -- "$1"
  fi | tar --extract --xz --strip-components=1 --directory "$prefix"
}

mkdir -p "$prefix"
unpack "${PACKAGE:?the input named package is required}"

variables=$("$prefix/bin/weft" env --cache-dir "$cache" ${PROFILE:+--profile "$PROFILE"})
eval "$variables"
"$prefix/bin/weft" info

for name in "${!OCL_ICD_@}" "${!WEFT_@}" PYOPENCL_NO_CACHE "${!LD_LIBRARY_PATH@}"; do
  printf '%s=%s\n' "$name" "${!name}"
done >>"$GITHUB_ENV"
echo "$prefix/bin" >>"$GITHUB_PATH"
echo "cache-dir=$cache" >>"$GITHUB_OUTPUT"
