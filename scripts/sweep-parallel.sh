#!/usr/bin/env bash
# A sweep through GNU parallel, a run to each job. With $GPUS=N the jobs share N GPUs, and else the CPU's cores.
#   scripts/sweep-parallel.sh CASE.yaml KEY=A,B,C ... [-o DIR]
set -euo pipefail
stencilsim=${STENCILSIM:-stencilsim}

runs=$("$stencilsim" sweep "$@" --count)
if [[ -n ${GPUS:-} ]]; then
  # shellcheck disable=SC2016 # parallel works out the job's slot.
  jobs=$GPUS device=(--device 'cuda:{= $_ = slot() - 1 =}')
else
  jobs=100% device=(--device cpu --threads 1)
fi
# Whichever job ends last stacks the tables.
seq 0 $((runs - 1)) | parallel --quote --jobs "$jobs" "$stencilsim" sweep "$@" "${device[@]}" --resume --quiet --index {}
