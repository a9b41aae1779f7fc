# shellcheck shell=bash
# For scripts that harm a job. Their first arguments are the folder of the tools and the victim.
set -euo pipefail
tools=$(realpath "$1")
scratch=$(mktemp -d)
trap 'pkill -KILL -f "^$scratch/" || true; rm -rf "$scratch"' EXIT
# Under a name that no other process has.
victim=$scratch/victim
ln -s "$(realpath "$2")" "$victim"
cd "$scratch"

fail() {
  echo "FAILED: $job: $1"
  tail -n 30 log
  exit 1
}

# Usage: start RANKS PROGRAM [ARGUMENT...]
# With job control, so that the job does not ignore SIGINT.
start() {
  job="$*"
  rm -f lingering go-on
  local launcher=()
  [ "$1" = 1 ] || launcher=("$tools/local-mpirun" --bind-to none -np "$1")
  set -m
  "${launcher[@]}" "${@:2}" >log 2>&1 </dev/null &
  leader=$!
  set +m
}

# Usage: within SECONDS WHAT COMMAND...
within() {
  local deadline=$((SECONDS + $1))
  until "${@:3}"; do
    [ $SECONDS -lt $deadline ] || fail "after $1 seconds, still waiting for $2"
    sleep 0.05
  done
}

has_ended() { ! kill -0 "$leader" 2>/dev/null && ! pgrep -f "^$scratch/" >/dev/null; }

# Sets $status.
finish() {
  within 10 'all its processes to end' has_ended
  status=0
  wait "$leader" || status=$?
}

said() { grep -qE -- "$1" log; }

# Usage: fails_with PATTERN
fails_with() {
  finish
  [ $status != 0 ] || fail 'its status is 0'
  said "$1" || fail "it does not say: $1"
}

succeeds() {
  finish
  if [ $status != 0 ] || ! said 'the sum is 435'; then fail "it is wrong, with status $status"; fi
}
