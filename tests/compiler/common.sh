# shellcheck shell=bash
# For scripts that get furlc as their first argument and run it in a folder of their own.
set -euo pipefail
# shellcheck disable=SC2034
furlc=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  cat log >&2
  exit 1
}

# Usage: expect STATUS TEXT COMMAND...
expect() {
  local status=0
  "${@:3}" >log 2>&1 || status=$?
  [ "$status" = "$1" ] || fail "${*:3} gave status $status, not $1"
  [ -z "$2" ] || grep -qF -- "$2" log || fail "${*:3} did not say: $2"
}
