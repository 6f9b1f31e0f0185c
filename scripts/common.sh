# Shared by the other scripts: installs what is missing, and builds.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${STENCILSIM_BUILD_DIR:-$root/build}

note() { echo "stencilsim: $*" >&2; }

# Each argument is a Debian package, or PACKAGE:COMMAND for a tool that may come from elsewhere.
missing_packages() {
  local entry
  for entry in "$@"; do
    if [[ $entry == *:* ]]; then
      command -v "${entry#*:}" >/dev/null || echo "${entry%:*}"
    elif [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$entry" 2>/dev/null) != installed ]]; then
      echo "$entry"
    fi
  done
}

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes "$@" >&2
}

# Fails if something is missing and cannot be installed.
install_packages() {
  local missing
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  command -v apt-get >/dev/null || return 1
  note "installing ${missing[*]}"
  if [[ -z ${package_lists_updated:-} ]]; then
    apt_get update || true
    package_lists_updated=yes
  fi
  apt_get install --no-install-recommends "${missing[@]}"
}

# They may be there in another way, such as conda or a cluster's modules, so the build has the last word.
need() {
  install_packages "$@" ||
    note "could not install $(missing_packages "$@" | xargs); trying with what this machine has"
}

want() {
  install_packages "$@" || note "skipping the optional $(missing_packages "$@" | xargs)"
}

# Arguments go to CMake, as does $STENCILSIM_CMAKE_ARGS.
configure() {
  need g++:g++ cmake:cmake make:make libhdf5-dev libyaml-cpp-dev libcli11-dev libfmt-dev libeigen3-dev nlohmann-json3-dev libpng-dev libfftw3-dev
  want libminizip-dev libcairo2-dev fonts-dejavu-core
  mpicc -E -include mpi.h -x c /dev/null &>/dev/null || want libopenmpi-dev openmpi-bin
  local options
  read -ra options <<<"${STENCILSIM_CMAKE_ARGS:-}"
  if [[ ! -e $build/CMakeCache.txt ]]; then
    want ninja-build:ninja
    if command -v ninja >/dev/null; then options+=(-G Ninja); fi
  fi
  cmake -S "$root" -B "$build" "${options[@]}" "$@" >&2
}

# A compiler may take a gigabyte.
job_count() {
  local cores gigabytes
  cores=$(nproc)
  gigabytes=$(awk '/MemAvailable/ { print int($2 / 1048576) + 1 }' /proc/meminfo)
  echo $((cores < gigabytes ? cores : gigabytes))
}

compile() { cmake --build "$build" --parallel "$(job_count)" "$@" >&2; }
