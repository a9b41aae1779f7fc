#!/usr/bin/env bash
# The flags of furl-la, in one process.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
# So that the counts of tasks hold on a machine with GPUs too.
export CUDA_VISIBLE_DEVICES=

run 0 --help
for routine in potrf potrs posv; do says out "  $routine "; done

refuses 2 'name a routine: potrf, potrs, posv'
refuses 2 "no routine 'cholesky'" cholesky
refuses 2 "unexpected '100'" posv 100
refuses 2 'frobnicate' posv --frobnicate
refuses 2 'missing an argument' posv -N
refuses 2 "-N takes a whole number from 0 up, not '-5'" posv -N -5
refuses 2 "-N takes a whole number from 0 up, not '1e3'" posv -N 1e3
refuses 2 '-P takes a whole number from 1 to 2147483647' posv -P 99999999999
refuses 2 "-t takes a whole number from 1 up, not '0'" posv -t 0
refuses 2 '--nruns takes' posv --nruns 0
refuses 2 '--precision takes s, d, c or z' posv --precision q
refuses 2 '-u takes L, U, lower or upper' posv -u left
refuses 2 '--output takes a value' posv --output ''
refuses 2 "-g takes a whole number from 0 up, not 'all'" posv -g all
refuses 2 'steal' posv -g 1 -o fastest
refuses 2 'steal' posv -o fastest
FURL_THREADS=many refuses 2 'FURL_THREADS' posv
refuses 2 '-P 2 -Q 3 needs 6 ranks, but the job has 1' posv -P 2 -Q 3
refuses 2 '-Q 2 does not divide' posv -Q 2
refuses 2 '-M and -N to be equal' potrf -M 10 -N 20
refuses 2 '-t and -T to be equal' potrf -t 10 -T 20
refuses 2 'the order of --input' potrf -N 3 --input small.mtx
refuses 2 '-K is 3, but small.mtx has 2 columns' posv -K 3 --input small.mtx --rhs small.mtx
refuses 2 'potrf has no right-hand sides' potrf --rhs small.mtx

short=(-K 3 -t 16 -T 16 -c 3 -g 0 -u U -o steal -i 4 -z 8 -x -M 40 -P 1 -Q 1 -s 2 -S 2)
long=(--NRHS 3 --MB=16 --NB 16 --cores 3 --gpus 0 --uplo upper --scheduler steal --IB 4 --HNB 8
  --check)
for flags in "${short[*]}" "${long[*]}"; do
  read -ra words <<<"$flags"
  run 0 posv -N 40 --json "${words[@]}"
  says out '"routine":"posv"'
  has n 40
  has nrhs 3
  has tile 16
  has threads 3
  has ranks 1
  has info 0
  passed
done

for precision in s d c z; do
  for routine in potrf potrs posv; do
    run 0 "$routine" -N 70 -t 16 --precision "$precision" --nruns 2 -x --json
    says out "\"precision\":\"$precision\"" 2
    [[ $(sed 's/.*"info"//' out | uniq | wc -l) == 1 ]] || fail "the two runs differ"
    passed
  done
done

run 0 potrf -N 80 -t 16 --json
says out '"tasks":{"cpu":35,"gpu":0,"nested":0}'
says out residual 0
close flops "$(awk "BEGIN { print $(field gflops) * $(field seconds) * 1e9 }")" 173880 1e-5
determinant=$(field log_abs_det)
run 0 potrf -N 80 -t 7 -u U --json
has log_abs_det "$determinant" 1e-13
run 0 potrf -N 80 -t 16 --seed 2 --json
[[ $(field log_abs_det) != "$determinant" ]] || fail "the seed changes nothing"

FURL_SPLITTING=always run 0 potrf -N 36 -t 12 -z 4 -x --json
says out '"tasks":{"cpu":10,"gpu":0,"nested":111}'
passed
FURL_SPLITTING=always run 0 potrf -N 36 -t 12 -z 4
says out '10 CPU, 0 GPU, 111 nested'
says out 'tiles moved' 0

refuses 1 GPU potrf -N 80 -g 1
refuses 1 'does not fit' potrf -N 90000000
refuses 1 'does not fit' potrf -N 9223372036854775807
