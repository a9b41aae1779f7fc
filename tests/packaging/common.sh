# shellcheck shell=bash
# For scripts that use Furl as another project would. Meson sets FURL_BUILD, FURL_VERSION, and
# HAS_MPI, HAS_CUDA and HAS_CLANG to true or false.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
root=$(realpath "$here/../..")
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
log=$scratch/log
: >"$log"

# Meson adds the build folder's libraries, which would hide a prefix that cannot find its own.
LD_LIBRARY_PATH=$(tr : '\n' <<<"${LD_LIBRARY_PATH:-}" | { grep -vF "$FURL_BUILD" || true; } |
  paste -sd :)

fail() {
  tail -n 60 "$log" >&2
  echo "FAILED: $*" >&2
  exit 1
}

said() { grep -qF -- "$1" "$log" || fail "expected to read: $1"; }

# Usage: expect STATUS TEXT COMMAND...
expect() {
  local status=0
  "${@:3}" >"$log" 2>&1 || status=$?
  [ "$status" = "$1" ] || fail "${*:3} gave status $status, not $1"
  [ -z "$2" ] || said "$2"
}

must() { expect 0 '' "$@"; }

# Usage: expect_relay PROGRAM
expect_relay() {
  if $HAS_MPI; then
    expect 0 '5050 on 2 rank(s)' "$root/tests/support/mpi-run" shm 2 "$1"
  else
    expect 0 '5050 on 1 rank(s)' "$1"
  fi
}

# Usage: make_repository FOLDER
# Commits the sources as they are now, since what is not yet committed must be tested too.
make_repository() {
  mkdir "$1"
  tar -C "$root" -c --exclude=./.git --exclude='./build*' --exclude-tag-all=build.ninja . |
    tar -C "$1" -x --no-same-owner
  must git -C "$1" init
  must git -C "$1" add --all
  must git -C "$1" -c user.name=test -c user.email=test@example.org -c commit.gpgsign=false \
    commit --no-verify -m 'The sources under test'
}

# Usage: feature NAME true|false
feature() { if $2; then echo "-D$1=enabled"; else echo "-D$1=disabled"; fi; }

# Usage: expect_furlc_to_tell FURLC
# It says what Furl was built with, and reads C++ if that includes Clang.
expect_furlc_to_tell() {
  local part
  expect 0 "furlc $FURL_VERSION" "$1" --version
  for part in "MPI $HAS_MPI" "CUDA $HAS_CUDA" "Clang $HAS_CLANG"; do
    if ${part#* }; then said "Built with ${part% *}."; else said "Built without ${part% *}: "; fi
  done
  cat >loops.cpp <<'CPP'
#include <furl/furl.hpp>
void touch(furl::Tile<double> tile);
void sweep(furl::TiledMatrix<double>& A) {
  for (int k = 0; k < A.nt; ++k) touch(A(k, k));
}
CPP
  if $HAS_CLANG; then
    must "$1" from-loops loops.cpp --function sweep -o sweep.jdf
  else
    expect 1 'from-loops needs Clang' "$1" from-loops loops.cpp --function sweep -o sweep.jdf
  fi
  touch kernel.cu
  $HAS_CUDA || expect 1 'built without CUDA' "$1" build "$here/project/relay.jdf" kernel.cu -o out
}

# Usage: expect_runtime_to_tell PROGRAM
expect_runtime_to_tell() {
  $HAS_CUDA || expect 1 'built without CUDA' env FURL_GPUS=1 "$1"
  $HAS_MPI || expect 1 'built without MPI' env OMPI_COMM_WORLD_SIZE=2 "$1"
}
