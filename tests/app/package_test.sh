#!/usr/bin/env bash
# Packs a build, unpacks that elsewhere, and uses it as a newcomer would: package_test.sh CPACK BUILD_FOLDER
set -euo pipefail
cpack=$1
build=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "$*" >&2
  exit 1
}

"$cpack" --config "$build/CPackConfig.cmake" -B packages
mkdir "from tarball"
tar --extract --file packages/*.tar.gz --directory "from tarball" --strip-components 1
prefix="$scratch/from tarball"
export PATH=$prefix/bin:$PATH CUDA_VISIBLE_DEVICES=-1

[[ $(stencilsim --version) == *commit*"back ends: cpu"* ]] || fail "--version names no commit or back ends"
grep --quiet 'gpu\\-memory' "$prefix/share/man/man1/stencilsim.1" || fail "the man page lacks an option"

# shellcheck source=/dev/null
source "$prefix/share/bash-completion/completions/stencilsim.bash"
expect_completion() {
  COMP_WORDS=(stencilsim "${@:2}")
  COMP_CWORD=$(($# - 1))
  _stencilsim
  [[ ${COMPREPLY[*]} == "$1" ]] || fail "'${*:2}' is completed to '${COMPREPLY[*]}'"
}
expect_completion sweep sw
expect_completion spinodal new spin
expect_completion --resume case.yaml --res
expect_completion reference check case.yaml --device re

# Each stops after its first steps, with a checkpoint.
names=$(stencilsim new | cut --delimiter ' ' --fields 1)
[[ $names == *directional_coupler* ]] || fail "the example with a data file is missing"
for name in $names; do
  stencilsim new "$name" >case.yaml
  status=0
  stencilsim case.yaml --max-minutes 0.001 --force --quiet || status=$?
  ((status == 0 || status == 4)) || fail "the example $name ends with status $status"
done

for package in packages/*.deb; do
  [[ -e $package ]] || continue
  [[ $(dpkg-deb --field "$package" Depends) == *libhdf5* ]] || fail "the Debian package does not depend on HDF5"
  dpkg-deb --extract "$package" from_deb
  from_deb/usr/bin/stencilsim new directional_coupler >case.yaml
  grep --quiet from_deb case.yaml || fail "the Debian package's example does not use its own data file"
  from_deb/usr/bin/stencilsim check case.yaml
done
