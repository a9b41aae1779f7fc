# shellcheck shell=bash
# Checks of an installed Furl, for scripts that have read common.sh and set $prefix.
: "${prefix:?}" "${here:?}" "${root:?}" "${log:?}"
libdir=$(dirname "$(find "$prefix" -name libfurl.so)")
export PKG_CONFIG_PATH=$libdir/pkgconfig

expect_whole_libraries() {
  local name file
  for name in furl furl_la furl_parsec; do
    expect 0 "soname: [lib$name.so.${FURL_VERSION%.*}]" readelf -d "$libdir/lib$name.so"
    [ "$(realpath "$libdir/lib$name.so")" = "$libdir/lib$name.so.$FURL_VERSION" ] ||
      fail "lib$name.so does not lead to lib$name.so.$FURL_VERSION"
  done
  for file in "$prefix"/bin/* "$libdir"/*.so; do
    must ldd -r "$file"
    ! grep -E 'not found|undefined symbol' "$log" || fail "$file cannot be loaded"
    ! grep 'libfurl.* => ' "$log" | grep -vF "=> $prefix/" || fail "$file looks outside the prefix"
  done
  must "$here/check-exports" "$prefix/include" "$libdir"
}

# Usage: expect_no_mention FOLDER...
expect_no_mention() {
  local folder
  for folder; do
    ! grep -rIlF "$folder/" "$prefix" >"$log" || fail "these files name $folder"
    "$prefix/bin/furlc" --showme >"$log"
    "$prefix/bin/furlc" --showme:link >>"$log"
    said "$libdir/libfurl.so"
    ! grep -qF "$folder/" "$log" || fail "furlc's flags name $folder"
  done
}

expect_man_pages() {
  local program
  for program in furlc furl-la furl-sim furl-trace; do
    must grep '^\.SH NAME' "$prefix/share/man/man1/$program.1"
  done
  must grep 'from\\-loops' "$prefix/share/man/man1/furlc.1"
}

# Usage: find_with_cmake ARGUMENTS-OF-find_package
find_with_cmake() {
  rm -rf finder
  mkdir finder
  cat >finder/CMakeLists.txt <<CMAKE
cmake_minimum_required(VERSION 3.20)
project(finder NONE)
find_package(Furl $1 REQUIRED CONFIG PATHS "$libdir/cmake" NO_DEFAULT_PATH)
get_target_property(library Furl::la IMPORTED_LOCATION)
message("library: \${library}")
CMAKE
  cmake -S finder -B finder/build 2>&1 | tr -s '\n ' ' '
}

expect_package_files() {
  local part
  expect 0 "$FURL_VERSION" pkg-config --modversion furl-la
  [ "$(realpath "$(pkg-config --variable=furlc furl)")" = "$prefix/bin/furlc" ] ||
    fail 'furl.pc does not lead to furlc'
  expect 0 "library: $libdir/libfurl_la.so.$FURL_VERSION" find_with_cmake "${FURL_VERSION%.*}"
  must find_with_cmake '0.0...<99'
  expect 1 'compatible with requested version' find_with_cmake 0.0
  expect 1 'compatible with requested version' find_with_cmake 99
  for part in "MPI $HAS_MPI" "CUDA $HAS_CUDA" "Clang $HAS_CLANG"; do
    if ${part#* }; then
      must find_with_cmake "COMPONENTS ${part% *}"
    else
      expect 1 "built without ${part% *}" find_with_cmake "COMPONENTS ${part% *}"
    fi
  done
}

check_prefix() {
  expect_whole_libraries
  expect_package_files
  ! $HAS_MAN || expect_man_pages
  expect_furlc_to_tell "$prefix/bin/furlc"
  must "$prefix/bin/furl-la" posv -N 64 -x
}

# Usage: build_with_furlc [C++ flags]
build_with_furlc() {
  cp -r "$here/project" project
  must "$prefix/bin/furlc" build project/relay.jdf project/main.cpp -o by-furlc -- "$@"
  expect_relay ./by-furlc
  expect_runtime_to_tell ./by-furlc
}
