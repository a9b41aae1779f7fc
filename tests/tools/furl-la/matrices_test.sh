#!/usr/bin/env bash
# Real systems from the SuiteSparse Matrix Collection, against SciPy's solutions for a right-hand
# side of ones. FURL_MATRICES is the folder that holds them; they are not part of Furl.
# With FURL_ONE_SOLVER set, each goes only to the first of its solvers.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
if [[ ! -d ${FURL_MATRICES:-} ]]; then
  echo "skipped: there is no folder of matrices at '${FURL_MATRICES:-}'"
  exit 77
fi

# solves FILE LOG_ABS_DET X_NORM 'ROUTINES' FLAGS... The references have ten and eight digits.
solves() {
  for routine in $4; do
    run 0 "$routine" --input "$FURL_MATRICES/$1" --output x.mtx -x --json "${@:5}"
    passed
    # The mixed solvers do not show their factors.
    [[ $routine == *_mixed || $2 == none ]] || has log_abs_det "$2" 1e-9
    has x_norm "$3" 1e-7
    close "the norm of x.mtx" \
      "$(awk 'NR > 2 { s += $1^2 + $2^2 } END { printf "%.12g", sqrt(s) }' x.mtx)" "$3" 1e-7
    [[ -z ${FURL_ONE_SOLVER:-} ]] || break
  done
}

solves bcsstk13.mtx 38330.04462 0.0057551803 'posv posv_mixed gesv gesv_mixed gels' -t 190
solves 494_bus.mtx 1628.406033 1752.6209 'posv_mixed posv' -t 45 -u U
solves 494_bus.mtx 1628.406033 1752.6209 'gels gesv gesv_mixed' -t 45
solves west0479.mtx 307.6175963 376108.79 'gesv gesv_mixed gels' -t 50
solves young1c.mtx 4062.629754 1.7740037 'gesv_mixed gesv gels' -t 100
solves lp_e226_transposed.mtx none 11.174273 gels -t 40
has residual_norm 9.1512552 1e-7
refuses 1 'info = 1:' potrf --input "$FURL_MATRICES/reorientation_1.mtx" -t 100 --json
has info 1
