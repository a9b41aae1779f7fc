# shellcheck shell=bash
# What the tests of the commands share. Their arguments are the command that starts one, which may begin
# with a launcher. They run in a scratch folder.
set -eu
command=("$@")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  printf 'FAILED: %s\n%s\n' "$last" "$1"
  tail -n 20 out err
  exit 1
}

# run STATUS ARGUMENTS... leaves the two streams in the files out and err.
run() {
  local status=0
  last="${command[-1]##*/} ${*:2}"
  "${command[@]}" "${@:2}" >out 2>err </dev/null || status=$?
  [[ $status == "$1" ]] || fail "the exit status is $status, not $1"
}

# says FILE TEXT [TIMES]: on one line, by default.
says() {
  [[ $(grep -cF -- "$2" "$1") == "${3:-1}" ]] || fail "$1 should say ${3:-1} times: $2"
}

# refuses STATUS TEXT ARGUMENTS...
refuses() {
  run "$1" "${@:3}"
  says err "$2"
}

# field NAME prints that number from the last line of JSON.
field() {
  tail -n 1 out | sed -nE "s/.*\"$1\":([-+.e0-9]+).*/\1/p"
}

# close WHAT FOUND EXPECTED RELATIVE_TOLERANCE
close() {
  awk -v a="$2" -v b="$3" -v t="$4" 'BEGIN { exit !(a != "" && (a - b)^2 <= (t * b)^2) }' ||
    fail "$1 is '$2', not $3"
}

# has FIELD EXPECTED [RELATIVE_TOLERANCE]
has() {
  close "$1" "$(field "$1")" "$2" "${3:-0}"
}
