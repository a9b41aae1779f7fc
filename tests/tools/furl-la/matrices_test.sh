#!/usr/bin/env bash
# Real systems from the SuiteSparse Matrix Collection, against SciPy's solutions for a right-hand
# side of ones. FURL_MATRICES is the folder that holds them; they are not part of Furl.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
if [[ ! -d ${FURL_MATRICES:-} ]]; then
  echo "skipped: there is no folder of matrices at '${FURL_MATRICES:-}'"
  exit 77
fi

# solves FILE LOG_ABS_DET X_NORM FLAGS... The references have ten and eight digits.
solves() {
  run 0 posv --input "$FURL_MATRICES/$1" --output x.mtx -x --json "${@:4}"
  passed
  has log_abs_det "$2" 1e-9
  has x_norm "$3" 1e-7
  close "the norm of x.mtx" "$(awk 'NR > 2 { s += $1^2 } END { printf "%.12g", sqrt(s) }' x.mtx)" \
    "$3" 1e-7
}

solves bcsstk13.mtx 38330.04462 0.0057551803 -t 190
solves 494_bus.mtx 1628.406033 1752.6209 -t 45 -u U
refuses 1 'info = 1:' potrf --input "$FURL_MATRICES/reorientation_1.mtx" -t 100 --json
has info 1
