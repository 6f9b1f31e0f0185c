#!/usr/bin/env bash
# A sweep as a Slurm array. Call it on the login node, and it submits itself with a task for each run.
#   scripts/sweep-slurm.sh CASE.yaml KEY=A,B,C ... [-o DIR]
#SBATCH --time=4:00:00
#SBATCH --cpus-per-task=4
#SBATCH --gpus=1
#SBATCH --requeue
set -euo pipefail
stencilsim=${STENCILSIM:-stencilsim}
# A task stops with a checkpoint ten minutes before the time limit above, and goes on in a later turn.
minutes=${MINUTES:-230}
# Slurm's MaxArraySize is 1001 by default. With more runs than tasks, each task does several.
tasks=${TASKS:-1000}

runs=$("$stencilsim" sweep "$@" --count)
if [[ -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  exec sbatch --array="0-$((runs < tasks ? runs - 1 : tasks - 1))" "$0" "$@"
fi

# Slurm kills what is left of a task once this script has ended, so it has to outlast the checkpoint.
run='' terminated=''
trap 'terminated=yes; kill -TERM $run 2>/dev/null || true' TERM

failure=0
for ((index = SLURM_ARRAY_TASK_ID; index < runs; index += tasks)); do
  left=$(LC_ALL=C awk "BEGIN { left = $minutes - $SECONDS / 60; print (left > 1e-9 ? left : 1e-9) }")
  [[ -z $terminated ]] || exit 4
  "$stencilsim" sweep "$@" --index "$index" --resume --max-minutes "$left" &
  run=$! status=0
  wait "$run" || status=$?
  # Slurm itself queues a preempted task again, and a cancelled one must stay so.
  if [[ -n $terminated ]]; then
    until wait; do :; done
    exit 4
  fi
  run=''
  ((status != 4)) || exec scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
  ((status == 0)) || failure=$status
done
exit "$failure"
