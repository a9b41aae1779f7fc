#!/usr/bin/env bash
# Usage: profile_test.sh SAMPLE-PROFILE FURL-LA
# furl-la tune, and how a process finds its profile and its kernels.
sample=$1
shift
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
export FURL_GPUS=0 HOME=$PWD/home
unset FURL_PROFILE FURL_KERNELS XDG_CONFIG_HOME
quick=(tune --seconds 0.01)

run 0 potrf -N 50
says out 'profile      none'
[[ ! -e home ]] || fail "only tune may write"
run 0 potrf -N 50 --json
usual=$(sed -E 's/.*("kernels":"[^"]*").*/\1/' out)

run 0 tune --seconds 2 -c 2
for parameter in ' kernels ' 'cache blocks' 'inner block'; do says out "$parameter" 4; done
says out look-ahead 2
says out 'inner tile'
says out FAILED 0
profile=$(echo "$HOME"/.config/furl/*.json)
says out "The profile is $profile"
says "$profile" '"version": 1'
run 0 posv -N 300 -x
says out "profile      $profile"
FURL_PROFILE=none run 0 potrf -N 50
says out 'profile      none'
XDG_CONFIG_HOME=$PWD/config run 0 "${quick[@]}" --json
says out "\"profile\":\"$PWD/config/furl/${profile##*/}\""
has gpus 0
FURL_PROFILE=named.json run 0 "${quick[@]}"
says named.json '"version": 1'
run 0 "${quick[@]}" --output /dev/stdout
says out Parameter 0
says out '"version": 1'

# A bad profile stops a routine, but not tune.
echo '{"version": 1,' >"$profile"
refuses 1 "cannot use the profile $profile: it is not JSON" potrf -N 50 -t 16
run 0 "${quick[@]}"
run 0 potrf -N 50
FURL_PROFILE=missing.json refuses 1 'missing.json: No such file' potrf -N 50

# An interrupted search leaves the old profile, and nothing else.
cp "$sample" "$profile"
timeout -s INT 0.5 "${command[@]}" tune >out 2>err && fail "it was not interrupted"
cmp "$sample" "$profile" || fail "the profile has changed"
[[ $(ls -A "${profile%/*}") == "${profile##*/}" ]] || fail "a file was left behind"
for routine in posv gesv gels; do
  for precision in s d c z; do
    run 0 "$precision$routine" -N 200 -x
  done
done
run 0 spotrf -N 50
says out 'kernels      vendor'
rm "$profile"

echo '{"version": 1, "s": {"kernels": "abacus"}, "d": {"kernels": "slide-rule"}}' >old.json
FURL_PROFILE=old.json run 0 potrf -N 50 --nruns 2 -x --json
says err 'old.json names kernels that this processor or release lacks (abacus, slide-rule)'
says out "$usual" 2

echo '{"version": 1, "inner_tile": 16}' >split.json
FURL_PROFILE=split.json FURL_SPLITTING=always run 0 potrf -N 32 -t 32 --json
has nested 4
FURL_PROFILE=split.json FURL_SPLITTING=always run 0 potrf -N 32 -t 32 -z 32 --json
has nested 0

FURL_KERNELS=vendor run 0 zposv -N 50 -x
says out 'kernels      vendor'
FURL_KERNELS=abacus refuses 1 "FURL_KERNELS must be one of this processor's" potrf -N 50
says err vendor
# The message lists them, and each serves at least one precision.
name=$(sed -E "s/.*'abacus': ([^,]*).*/\1/" err)
for wanted in "$name" "${name%%-*}"; do
  for precision in s d c z; do
    FURL_PROFILE=$sample FURL_KERNELS=$wanted run 0 "${precision}posv" -N 50 -x
    cat out
  done >all
  grep -q "kernels      $wanted" all || fail "FURL_KERNELS=$wanted has no effect"
done

refuses 2 "--seconds takes a number above 0, not '0'" tune --seconds 0
refuses 2 '--seconds takes' tune --seconds inf
refuses 2 'tune has no use for -N' tune -N 100
refuses 2 'tune has no use for --MB' tune -t 100
refuses 2 'potrf has no use for --seconds' potrf --seconds 1
refuses 2 steal tune -o fastest
FURL_KERNELS=vendor refuses 2 'FURL_KERNELS forces what tune would choose' tune
FURL_PROFILE=none refuses 2 'tune needs --output' tune
refuses 1 'cannot write nowhere/p.json' tune --output nowhere/p.json
says out Parameter 0
