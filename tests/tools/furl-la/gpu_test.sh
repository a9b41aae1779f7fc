#!/usr/bin/env bash
# Usage: gpu_test.sh WITH-FAKE-GPU FURL-LA
# furl-la's use of GPUs, in one process on the test double.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
double=$1
program=$2

# on OPTIONS... chooses the devices of the runs that follow.
on() {
  command=("$double" "$@" "$program")
}

on --devices 0
refuses 1 GPU potrf -N 80 -g 1
run 0 potrf -N 80 -t 16 -x --json
says out '"tasks":{"cpu":35,"gpu":0,"nested":0}'
says out tiles_moved 0
passed

on --devices 2
refuses 1 GPU potrf -N 80 -g 3
run 0 potrf -N 80 -t 16 -g 0 --json
has gpus 0
has gpu 0
run 0 potrf -N 80 --json
has gpus 2
has tile 512

on --devices 1 --delay-us 0
run 0 tune --seconds 3 --output profile.json
for parameter in 'tile on GPUs' streams 'inner tile' 'GPUs: 1.'; do says out "$parameter"; done
FURL_PROFILE=profile.json run 0 potrf -N 80 -x
echo '{"version": 1, "gpu_tile_scale": 1.5}' >profile.json
FURL_PROFILE=profile.json run 0 potrf -N 80 --json
has tile 768

on --devices 2
export FURL_GPU_ONLY=1
run 0 potrf -N 80 -t 16 -g 1 -x --nruns 2 --json
says out '"tasks":{"cpu":0,"gpu":35,"nested":0}' 2
says out '"tiles_moved":{"to_gpus":15,"from_gpus":15,"between_gpus":0}' 2
passed
run 0 potrf -N 80 -t 16 -g 1
says out ', 1 GPU'
says out '0 CPU, 35 GPU, 0 nested'
says out '15 to, 15 from and 0 between GPUs'
for precision in s d c z; do
  run 0 posv -N 70 -K 20 -t 16 -u U --precision "$precision" -x --json
  has cpu 0
  passed
done
refuses 1 'info = 2' posv --input indefinite.mtx -t 1

for call in cublasDgemm cublasDsyrk cublasDtrsm cusolverDnDpotrf_bufferSize cusolverDnDpotrf; do
  on --fail "$call"
  name=${call##*D}
  refuses 1 "${name/syrk/syrk or herk} failed" potrf -N 80 -t 16
done
