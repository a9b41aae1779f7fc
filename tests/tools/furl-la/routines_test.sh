#!/usr/bin/env bash
# What each routine computes, on matrices small enough to do by hand, and how it fails.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

# gives 'SIZE AND ENTRIES' ARGUMENTS... compares the output to twelve digits.
gives() {
  run 0 "${@:2}" -t 1 --output x.mtx -x --json
  passed
  awk 'NR == 1 { print } NR > 1 { for (i = 1; i <= NF; ++i) print sprintf("%.12f", $i) + 0 }' x.mtx |
    sed 's/^-0$/0/' >rounded.mtx
  holds rounded.mtx "$1"
}

matrix a.mtx 'array real general' '2 2' 1 4 2 4     # [1 2; 4 4]
matrix l.mtx 'array real general' '2 2' 2 1 0 4     # small.mtx is L L^T
matrix b.mtx 'array real general' '2 1' 2 5
matrix row.mtx 'array real general' '1 2' 3 4
matrix tall.mtx 'array real general' '2 1' 3 4
matrix z.mtx 'array complex general' '1 2' '1 2' '0 1'

gives '2 1 12 28' gemm --input a.mtx --rhs b.mtx
gives '2 1 -22 -24' gemm --input a.mtx --rhs b.mtx --transA T --alpha -1
gives '1 1 26' gemm --input row.mtx --rhs row.mtx --transB T --alpha 1.04
gives '1 2 20 74' symm --input small.mtx --rhs row.mtx --side R
gives '2 1 18 89' hemm --input small.mtx --rhs b.mtx
gives '2 2 4 2 2 17' syrk --input l.mtx -u U
gives '2 2 5 0 2 -1 2 1 1 0' herk --input z.mtx --trans C
gives '2 2 -3 4 -2 1 -2 1 -1 0' syrk --input z.mtx --trans T
gives '2 2 12 23 23 40' syr2k --input tall.mtx --rhs b.mtx
gives '2 1 2 7' trmm --input l.mtx --rhs b.mtx --diag U
gives '2 1 1 1' trsm --input l.mtx --rhs b.mtx
gives '2 1 -1 2.5' trsm --input a.mtx --rhs b.mtx -u U --alpha 2
refuses 1 'a.mtx is not lower triangular' trsm --input a.mtx
refuses 1 'a.mtx is not symmetric' symm --input a.mtx

for pair in 'M 4' '1 6' 'I 8' 'F 6.0827625302982'; do
  run 0 lange --input a.mtx --norm "${pair% *}" -x --json
  has norm "${pair#* }" 1e-13
done
run 0 lantr --input a.mtx -u U --diag U --norm 1 -x --json
has norm 3
gives '2 2 1 0 2 4' lacpy --input a.mtx -u U --to-tile 2 --to-layout lapack
gives '2 1 4 3' geadd --input row.mtx --trans T --rhs b.mtx --alpha 2 --beta -1
gives '2 1 1 -2 0 -1' transpose --input z.mtx --trans C
gives '2 3 1 7 7 1 7 7' laset -M 2 -N 3 --alpha 7

gives '2 2 0.5 -0.125 0 0.25' trtri --input l.mtx
gives '2 2 5 4 4 16' lauum --input l.mtx
gives '2 2 0.265625 -0.03125 -0.03125 0.0625' potri --input small.mtx -u U

gives '2 2 4 0.25 4 1' getrf --input a.mtx
says out '"pivots":[2,2]'
has log_abs_det 1.3862943611199 1e-13
gives '2 2 1 4 2 -4' getrf_nopiv --input a.mtx
gives '2 1 3 -0.25' getrs --input a.mtx --rhs b.mtx --trans T
gives '2 2 -1 1 0.5 -0.25' getri --input a.mtx
for routine in gesv gels gesv_mixed; do
  gives '2 1 0.5 0.75' $routine --input a.mtx --rhs b.mtx --nruns 2
done
says out '"fallback":"none"' 2
gives '2 1 0.375 0.25' posv_mixed --input small.mtx --rhs b.mtx
matrix vast.mtx 'array real general' '1 1' 1e300
for routine in gesv_mixed posv_mixed; do
  run 0 $routine --input vast.mtx -x
  says out 'fallback     overflow'
  says out 'iterations   0'
done

# A Householder reflector gives R the opposite sign of A's first entry.
gives '1 1 -5' geqrf --input tall.mtx --tree panel
gives '2 1 -0.6 -0.8' orgqr --input tall.mtx --tree panel
gives '2 1 -5 0' ormqr --input tall.mtx --rhs tall.mtx --trans T --tree panel
run 0 geqrf -N 5 -t 9223372036854775807 -x
gives '1 1 1.04' gels --input tall.mtx --rhs b.mtx
has residual_norm 1.4 1e-13
gives '2 1 0.12 0.16' gels --input row.mtx
has x_norm 0.2 1e-13
has residual_norm 0
gives '2 1 0.12 0.16' gels --input tall.mtx --trans T
run 0 gels --input vast.mtx -x --json
has log_abs_det 690.7755278982 1e-12
matrix zero.mtx 'array real general' '2 1' 0 0
gives '1 1 0' gels --input zero.mtx --rhs tall.mtx
has residual_norm 5 1e-13
gives '2 1 0 0' gels --input zero.mtx --trans T

echo before >x.mtx
matrix singular.mtx 'array real general' '2 2' 1 0 0 0
for routine in trtri potri posv_mixed getrf getrf_nopiv getrs gesv getri gesv_mixed gels; do
  refuses 1 'info = 2' $routine --input singular.mtx --output x.mtx --json
  has info 2
done
refuses 1 'NaN or infinity' trsm --input singular.mtx --output x.mtx

# Only Cholesky's info counts NaN, as in LAPACK. No routine succeeds with it.
matrix nan.mtx 'array real symmetric' '2 2' 4 nan 17
run 0 --help
mapfile -t routines < <(awk '/^ Routines/ { on = 1 } on && /^    [a-z]/ { print $1 }' out)
((${#routines[@]} > 0)) || fail "no routine is listed"
for routine in "${routines[@]}"; do
  flags=(--input nan.mtx)
  case $routine in
    laset) continue ;;
    lantr | tr[mst]* | lauum) flags+=(-u L) ;;
  esac
  [[ $routine == lan* ]] || flags+=(--output x.mtx)
  refuses 1 NaN "$routine" "${flags[@]}" --json
  if [[ $routine == po* ]]; then has info 2; else has info 0; fi
done
says x.mtx before
