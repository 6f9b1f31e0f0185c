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

# Packages may be there in another way, such as conda or a cluster's modules, so the build has the last word.
need() {
  install_packages "$@" ||
    note "could not install $(missing_packages "$@" | xargs); trying with what this machine has"
}

want() {
  install_packages "$@" || note "skipping the optional $(missing_packages "$@" | xargs)"
}

has_gpu() { compgen -G '/dev/nvidia[0-9]*' >/dev/null || [[ $(nvidia-smi --list-gpus 2>/dev/null) == *'GPU '[0-9]*:* ]]; }

# Prints the CMake option that turns CUDA on or off, if one is needed. The arguments are CMake's other options.
#
# CUDA about doubles the build, so a new build folder leaves it out if there is no GPU. A file in the folder marks
# that choice as the scripts' own, to be made again each time. Any other setting in the cache is the user's, and stays
# unless the caller sets $wants_cuda.
cuda_option() {
  local mark=$build/cuda-left-out
  if [[ $* =~ STENCILSIM_CUDA[:=] ]]; then
    rm -f "$mark"
  elif [[ -z ${wants_cuda:-} && -e $build/CMakeCache.txt ]] &&
    ! { [[ -e $mark ]] && grep --quiet '^STENCILSIM_CUDA:[A-Z]*=OFF$' "$build/CMakeCache.txt"; }; then
    rm -f "$mark"
  elif [[ -n ${wants_cuda:-} || $* == *CMAKE_CUDA_* ]] || has_gpu; then
    rm -f "$mark"
    echo -DSTENCILSIM_CUDA=ON
  else
    note "no NVIDIA GPU here, so CUDA is left out; to build it, set STENCILSIM_CMAKE_ARGS=-DSTENCILSIM_CUDA=ON"
    mkdir -p "$build"
    touch "$mark"
    echo -DSTENCILSIM_CUDA=OFF
  fi
}

# Arguments go to CMake, as does $STENCILSIM_CMAKE_ARGS.
configure() {
  need g++:g++ cmake:cmake make:make libhdf5-dev libyaml-cpp-dev libcli11-dev libfmt-dev libeigen3-dev nlohmann-json3-dev libpng-dev libfftw3-dev
  want libminizip-dev libnlopt-dev libcairo2-dev fonts-dejavu-core
  mpicc -E -include mpi.h -x c /dev/null &>/dev/null || want libopenmpi-dev openmpi-bin
  local options
  read -ra options <<<"${STENCILSIM_CMAKE_ARGS:-}"
  if [[ ! -e $build/CMakeCache.txt ]]; then
    want ninja-build:ninja
    if command -v ninja >/dev/null; then options+=(-G Ninja); fi
  fi
  local cuda
  cuda=$(cuda_option "${options[@]}" "$@")
  cmake -S "$root" -B "$build" ${cuda:+"$cuda"} "${options[@]}" "$@" >&2
}

# A compiler may take a gigabyte.
job_count() {
  local cores gigabytes
  cores=$(nproc)
  gigabytes=$(awk '/MemAvailable/ { print int($2 / 1048576) + 1 }' /proc/meminfo)
  echo $((cores < gigabytes ? cores : gigabytes))
}

compile() { cmake --build "$build" --parallel "$(job_count)" "$@" >&2; }
