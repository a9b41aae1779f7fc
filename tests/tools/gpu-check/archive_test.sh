#!/usr/bin/env bash
# Usage: archive_test.sh TOOLS BUILD
# Packs the archive and runs it on the test double, as on a host without our libraries.
set -euo pipefail
# shellcheck source=tests/tools/gpu-check/common.sh
source "$(dirname "$0")/common.sh"

# Only in a mount namespace of our own. An empty file takes the place of each library.
hide_libraries() {
  local names='mpi|open-pal|open-rte|blas|openblas|lapack|tmglib|gfortran|quadmath|hwloc|fmt|stdc'
  local library
  touch "$scratch/empty"
  for library in $(PATH=$PATH:/sbin ldconfig -p | sed -nE "s/^\s*lib($names).* => //p" |
    xargs realpath | sort -u); do
    mount --bind "$scratch/empty" "$library"
  done
  mount -t tmpfs tmpfs "$build"
}

# The rest would prove nothing if the system's copy could stand in for one of the archive's.
check_hiding() {
  local name file
  for name in mpi openblas lapacke gfortran hwloc fmt furl; do
    for file in "$unpacked/lib/lib$name".so.*; do
      [[ -e $file || $name != mpi ]] || continue # A build without MPI.
      mv "$file" "$scratch/aside"
      expect_status 1 "$scratch/with-fake-gpu" "$unpacked/run"
      expect_lines 1 "error while loading shared libraries: .*lib$name\.so"
      mv "$scratch/aside" "$file"
    done
  done
}

check_runs() {
  expect_status 0 "$scratch/with-fake-gpu" "$unpacked/run" --json results.json
  echo "$output"
  expect_lines 1 '^GPU: .*test double'
  expect_lines 4 '^All tests passed'
  expect_lines 34 '^(potrf|getrf|geqrf|gemm) .* ok$'
  expect_lines 1 '^PASSED$'
  [ -s results.json ] || fail 'there is no JSON'

  expect_status 1 "$scratch/with-fake-gpu" --ignore write-back:2 "$unpacked/run" -N 150 -t 20 -z 8
  expect_lines 1 '^FAILED: engine tests, (random graphs, )?dense library tests, (device memory tests, )?example, table$'

  expect_status 1 "$scratch/with-fake-gpu" --devices 0 "$unpacked/run"
  expect_lines 1 'there is no GPU here'
  # With NVIDIA's own libraries.
  expect_status 1 env CUDA_VISIBLE_DEVICES=-1 "$unpacked/run"
  expect_lines 1 'there is no GPU here'
  expect_status 2 "$unpacked/run" --frobnicate
}

if [ "$1" = --in-namespace ]; then
  scratch=$2
  build=$3
  unpacked="$scratch/another place/gpu-check"
  export FAKE_GPU_LIBRARIES=$scratch/double
  cd "$scratch"
  hide_libraries
  check_hiding
  check_runs
  exit
fi

tools=$1
build=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if ! unshare --map-root-user --mount mount -t tmpfs tmpfs "$scratch"; then
  echo 'Skipped: mount namespaces are not permitted here.'
  exit 77
fi

expect_status 0 "$tools/gpu-check" --help
for mistake in -o --frobnicate; do expect_status 2 "$tools/gpu-check" "$mistake"; done
expect_status 1 "$tools/gpu-check" --built "$scratch" -o "$scratch/archive.tar.gz"
expect_status 0 "$tools/gpu-check" --built "$build" -o "$scratch/archive.tar.gz"
echo "$output"
expect_status 0 tar -tzf "$scratch/archive.tar.gz"
expect_lines 0 '/lib(cu|nv|c\.so)'

mkdir "$scratch/another place" "$scratch/double"
tar -xzf "$scratch/archive.tar.gz" -C "$scratch/another place"
cp "$FAKE_GPU_LIBRARIES"/lib*.so.?? "$scratch/double"
cp "$tools/with-fake-gpu" "$scratch"
unshare --map-root-user --mount "$0" --in-namespace "$scratch" "$build"
