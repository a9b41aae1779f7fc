#!/usr/bin/env bash
# Sourced by the tests here. $output holds what the last command printed.
output=

fail() {
  printf '%s\nFAILED: %s\n' "$output" "$1" >&2
  exit 1
}

# Usage: expect_status STATUS COMMAND...
expect_status() {
  local status=0
  output=$("${@:2}" 2>&1) || status=$?
  [ "$status" = "$1" ] || fail "status $status, not $1, from: ${*:2}"
}

# Usage: expect_lines COUNT PATTERN
expect_lines() {
  local count
  count=$(grep -cE -- "$2" <<<"$output" || true)
  [ "$count" = "$1" ] || fail "$count lines, not $1, match: $2"
}
