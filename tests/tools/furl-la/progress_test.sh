#!/usr/bin/env bash
# A long step shows on a terminal, and nowhere else. script(1) provides the terminal.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
if ! command -v script >/dev/null; then
  echo "skipped: script(1) is not installed"
  exit 77
fi
mkfifo slow.mtx

# on_terminal REDIRECTIONS. Reading takes two seconds, however fast the machine is.
on_terminal() {
  last="posv --input slow.mtx --json $1"
  { head -n 2 small.mtx && sleep 2 && tail -n +3 small.mtx; } >slow.mtx &
  SHELL=$BASH script -qec "$(printf '%q ' "${command[@]}") $last" /dev/null >terminal </dev/null ||
    fail "$(cat terminal)"
  wait
  says out '{"routine":"posv"'
  says out reading 0
}

on_terminal '>out'
says terminal 'reading: 1 s'
on_terminal '2>&1 >out | cat >err'
says terminal reading 0
says err reading 0
