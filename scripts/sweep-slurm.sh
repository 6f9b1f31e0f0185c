#!/usr/bin/env bash
# A sweep as a Slurm array. Call it on the login node, and it submits itself with a task for each run.
#   scripts/sweep-slurm.sh CASE.yaml KEY=A,B,C ... [-o DIR]
#SBATCH --time=4:00:00
#SBATCH --cpus-per-task=4
#SBATCH --gpus=1
#SBATCH --requeue
set -euo pipefail
stencilsim=${STENCILSIM:-stencilsim}

if [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  runs=$("$stencilsim" sweep "$@" --count)
  exec sbatch --array="0-$((runs - 1))" "$0" "$@"
fi

status=0
# It stops with a checkpoint ten minutes before the time limit above, and goes on in a later turn.
"$stencilsim" sweep "$@" --index "$SLURM_ARRAY_TASK_ID" --resume --max-minutes "${MINUTES:-230}" || status=$?
if ((status == 4)); then
  exec scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
