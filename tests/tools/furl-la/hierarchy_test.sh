#!/usr/bin/env bash
# Usage: hierarchy_test.sh COMMAND...
# One factorisation on a slow GPU and in nested graphs, with ragged tiles at both levels.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

run 0 potrf -N 3201 -t 320 -z 96 -c 2 -x --json
passed
(($(field gpu) > 0)) || fail "no task ran on a GPU"
(($(field nested) > 0)) || fail "no task was split"
(($(field cpu) + $(field gpu) == 286)) || fail "11 x 11 tiles take 286 tasks"
