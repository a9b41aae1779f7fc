#!/usr/bin/env bash
# The flags of furl-la, in one process.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
# So that the counts of tasks hold on a machine with GPUs too.
export CUDA_VISIBLE_DEVICES=

run 0 --help
for routine in gemm hemm symm herk syrk her2k syr2k trmm trsm lange lanhe lansy lantr lacpy geadd \
  transpose laset laswp potrf potrs posv trtri lauum potri getrf getrf_nopiv getrs gesv getri \
  geqrf gelqf unmqr unmlq ungqr unglq gels gesv_mixed posv_mixed; do
  says out "    $routine  "
done
for names in 'ssyrk ssyrk' 'symm dsymm' 'ZGESV zgesv' 'sorglq sorglq' 'dsgesv dgesv_mixed' \
  'zcposv zposv_mixed'; do
  run 0 "${names% *}" -N 3
  says out "${names#* }: "
done

refuses 2 'name a routine'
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
refuses 2 '-N is 3, but small.mtx has 2 rows' potrf -N 3 --input small.mtx
refuses 2 '-K is 3, but small.mtx has 2 columns' posv -K 3 --input small.mtx --rhs small.mtx
refuses 2 'potrf has no use for --rhs' potrf --rhs small.mtx
refuses 2 'gesv has no use for --uplo' gesv -u L
refuses 2 'gesv has no use for --trans' gesv --transA T
refuses 2 'lange has no matrix for --output' lange --output x.mtx
refuses 2 'contradicts the s' sgemm --precision d
refuses 2 'refines to double precision' sgesv_mixed
refuses 2 '-t and -T to be equal' getrf -t 10 -T 20
refuses 2 '--alpha takes a number' gemm --alpha 1,nan
refuses 2 'takes a real --alpha for real matrices' gemm --alpha 1,1
refuses 2 'takes a real --beta' zher2k --beta 1,1
refuses 2 'cannot hold that --alpha' sgemm --alpha 1e60
refuses 2 'takes --trans N or C' zherk --trans T
refuses 2 'takes --trans N or T' zsyrk --trans C
refuses 2 'has no --tree panel' gelqf --tree panel
refuses 2 'has no --tree panel' gels --tree panel
refuses 2 'needs -M >= -N >= -K' ungqr -N 5 -K 6
refuses 2 '--to-P to divide' lacpy --to-P 2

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

# counts FLOPS ARGUMENTS...
counts() {
  run 0 "${@:2}" --json
  close flops "$(awk "BEGIN { print $(field gflops) * $(field seconds) * 1e9 }")" "$1" 1e-5
}
counts 173880 potrf -N 80
counts 48000 zgemm -M 10 -N 20 -K 30 -t 4 -T 7 -x
says out '"m":10,"n":20,"k":30,"tile":4,"tile_columns":7'
counts 4000 trsm -M 10 -N 20 --side R
counts 17575 getrf -M 30 -N 30 -K 5
counts 4730 geqrf -M 25 -N 10 -i 4

run 0 potrf -N 80 -t 16 --json
says out '"tasks":{"cpu":35,"gpu":0,"nested":0}'
says out residual 0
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
