# shellcheck shell=bash
# What the tests of furl-la share.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

passed() {
  awk -v r="$(field residual)" 'BEGIN { exit !(r != "" && r < 30) }' || fail "no small residual"
}

# matrix FILE 'FORMAT FIELD SYMMETRY' LINES...
matrix() {
  printf '%s\n' "%%MatrixMarket matrix $2" "${@:3}" >"$1"
}

# holds FILE WORDS: the size and the entries, after the header.
holds() {
  [[ $(tail -n +2 "$1" | xargs) == "$2" ]] || fail "$1 holds $(xargs <"$1"), not $2"
}

# L = [2 0; 1 4], so that everything about it is exact.
matrix small.mtx 'array real symmetric' '2 2' 4 2 17
matrix indefinite.mtx 'array real symmetric' '2 2' 1 2 1
matrix lopsided.mtx 'array real general' '2 2' 4 2 0 17
matrix truncated.mtx 'array real general' '2 2' 4 2
# With this matrix the solution underflows to zero in single precision.
matrix huge.mtx 'array real general' '1 1' 1e30
matrix tiny.mtx 'array real general' '1 1' 1e-30
