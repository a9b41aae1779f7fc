#!/usr/bin/env bash
# Usage: ranks_test.sh MPI-RUN TRANSPORT RANKS FURL-LA
# furl-la gives the same results on several ranks as in one process, and says everything once.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
ranks=$3
problem=(posv -N 150 -K 20 --precision z --json -x)

"${!#}" "${problem[@]}" >out
determinant=$(field log_abs_det)
norm=$(field x_norm)
run 0 "${problem[@]}" -t 16 -P "$ranks" -s 2 -u U
says out "\"grid\":[$ranks,1]"
has ranks "$ranks"
has log_abs_det "$determinant" 1e-13
has x_norm "$norm" 1e-13
passed

run 0 potrf -N 80 -t 16 -g 0 -x --json
has cpu 35
passed
run 0 posv -N 0 -x --json
passed
run 0 potrf --input small.mtx --output l.mtx -t 1
holds l.mtx '2 2 2 1 0 4'
