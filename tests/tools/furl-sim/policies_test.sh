#!/usr/bin/env bash
# What the policies reach on the machines that ship with furl-sim. No real time is measured.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../common.sh"
unset FURL_SCHEDULER FURL_THREADS FURL_GPUS

# above WHAT FOUND LEAST
above() {
  awk "BEGIN { exit !($2 > $3) }" || fail "$1 is $2, not above $3"
}

# simulates POLICY ARGUMENTS...
simulates() {
  run 0 "${@:2}" --scheduler "$1" --json
  above 'the bound' "$(field bound_gflops)" "$(field gflops)"
}

# The GPUs alone reach 836 and the cores 100.
cholesky=(potrf --machine "$FURL_MACHINES/nehalem_3_fx5800.json" --tiles 36)
for policy in dmdas multiprio; do
  simulates $policy "${cholesky[@]}"
  has bound_gflops 1095 0.001
  above 'the rate' "$(field gflops)" 936
  above "gemm's share on GPUs" "$(field gemm)" 0.9
done
simulates auto "${cholesky[@]}"
above 'the rate' "$(field gflops)" '0.95 * 1095'
# As in a replay of dmda that shares no code with Furl.
simulates dmda "${cholesky[@]}"
has gflops 985 0.002
has trsm 0.576 0.002

# The GPUs alone reach 977 and the cores 120.
for policy in dmda dmdas multiprio; do
  simulates $policy geqrf --machine "$FURL_MACHINES/amd_4_c1060.json" --tiles 32
  has bound_gflops 1260 0.001
  above 'the rate' "$(field gflops)" 1097
done

cluster=(--machine "$FURL_MACHINES/cluster.json")
simulates eager potrf "${cluster[@]}" --tiles 36 --tile 1024 --flat
eager_bytes=$(field bus_bytes)
for policy in dmda multiprio; do
  simulates $policy potrf "${cluster[@]}" --tiles 36 --tile 1024 --flat
  above "half of eager's bytes" "$eager_bytes / 2" "$(field bus_bytes)"
done

simulates auto potrf "${cluster[@]}" -N 30720 --tile 2048 --inner-tile 256
hierarchical=$(field gflops)
for tile in 768 1024 1280 1536 2048; do
  simulates auto potrf "${cluster[@]}" -N 30720 --tile $tile --flat
  above 'the hierarchical rate' "$hierarchical" "$(field gflops)"
done

# With a chain for each row of the grid, QR's panels would leave the GPUs waiting.
simulates auto geqrf "${cluster[@]}" -N 61440 --tile 2048 --inner-tile 256 --nodes 4
above 'the rate' "$(field gflops)" '4 * 2000'

# gains PROGRAM FACTOR POLICY: multiprio is that many times as fast.
gains() {
  simulates "$3" "$1" --machine "$FURL_MACHINES/workstation.json"
  other=$(field gflops)
  simulates multiprio "$1" --machine "$FURL_MACHINES/workstation.json"
  above "multiprio's rate" "$(field gflops)" "$2 * $other"
}
gains "$FURL_FMM" 1.15 dmdas
gains "$FURL_MULTIFRONTAL" 1.15 eager
