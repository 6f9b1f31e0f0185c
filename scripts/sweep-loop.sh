#!/usr/bin/env bash
# A sweep as a plain loop: each run is a call of its own, and the script can act between them.
#   scripts/sweep-loop.sh CASE.yaml KEY VALUE...
set -euo pipefail
stencilsim=${STENCILSIM:-stencilsim}

if (($# < 3)); then
  echo "usage: $0 CASE.yaml KEY VALUE..." >&2
  exit 2
fi
case_file=$1 key=$2
shift 2
failures=0
for value in "$@"; do
  status=0
  # With --resume, calling the script again does only what is left.
  "$stencilsim" "$case_file" "$key=$value" --resume --quiet -o "out/$key=${value//\//_}" || status=$?
  echo "$key=$value: exit $status"
  ((status != 4)) || exit 4 # Stopped by Ctrl-C.
  ((status == 0)) || failures=$((failures + 1))
done
((failures == 0))
