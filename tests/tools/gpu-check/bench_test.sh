#!/usr/bin/env bash
# Usage: bench_test.sh WITH_FAKE_GPU GPU_BENCH
set -euo pipefail
# shellcheck source=tests/tools/gpu-check/common.sh
source "$(dirname "$0")/common.sh"
on_double=$1
bench=$2
json=$(mktemp)
trap 'rm -f "$json"' EXIT
small=(-N 150 -t 20 -z 8)

# Every row is right and none has a speed. The device is slow, so that the cores take tasks.
expect_status 0 "$on_double" --multiprocessors 1 "$bench" "${small[@]}" --json "$json"
expect_lines 17 '^potrf .*( +-){5} .* ok$'
expect_lines 5 '^getrf .* 75 .*( +-){5} .* ok$'
expect_lines 7 '^geqrf .* 75 .*( +-){5} .* ok$'
expect_lines 5 '^gemm .* 75 .*( +-){5} .* ok$'
expect_lines 3 'goal [0-9.]+: -$'
expect_lines 1 '^No speeds are shown'
# 8 x 8 tiles make 120 tasks, and the triangle's 36 go in and out once unless the pool is small.
expect_lines 4 'potrf +Furl, flat +150 +20 +[1248]( +-){5} +0 +120 +0 +36 +36 '
expect_lines 1 'flat, 1/4 pool .* 0 +120 +0 +(3[7-9]|[4-9][0-9]|[0-9]{3}) '
expect_lines 0 '^potrf .*hierarchical.*( +-){5} +0 '
# On matrices in device memory, these two move no tile.
expect_lines 2 '^(potrf|gemm) +Furl, resident .* 0 +0 +0 +[^ ]+ +ok$'
output=$(cat "$json")
expect_lines 34 '"result": "ok"'
expect_lines 0 'seconds|tflops|ratio|of_vendor'

# A lost copy is noticed in every row, though it hits only one run.
expect_status 1 "$on_double" --ignore write-back:2 "$bench" "${small[@]}"
expect_lines 8 '(cuSOLVER|cuBLAS).* WRONG$'
expect_lines 10 'Furl, flat.* WRONG$'
expect_lines 2 '^(potrf|gemm) +Furl, resident.* WRONG$'

# A row that fails or hangs leaves the others.
expect_status 1 "$on_double" --fail cusolverDnCreateParams "$bench" "${small[@]}" --only getrf
expect_lines 2 'cuSOLVER.* FAILED$'
expect_lines 3 'Furl.* ok$'
expect_status 1 "$on_double" --delay-us 100000000 "$bench" "${small[@]}" --row-seconds 1 --seconds 6
expect_lines 2 'cuSOLVER.* TIMED OUT$'
expect_lines 1 'LAPACK layout.* NO TIME LEFT$'

expect_status 1 "$on_double" --devices 0 "$bench"
expect_lines 1 'there is no GPU here'
for mistake in --runs=0 -Nx --frobnicate --only=trsm potrf; do expect_status 2 "$bench" "$mistake"; done
