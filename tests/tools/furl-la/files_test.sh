#!/usr/bin/env bash
# What furl-la reads and writes, in one process.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"

run 0 potrf --input small.mtx --output l.mtx -t 1
holds l.mtx '2 2 2 1 0 4'
run 0 potrf --input small.mtx --output u.mtx -u U
holds u.mtx '2 2 2 0 1 4'
for routine in potrs posv; do
  run 0 "$routine" --input small.mtx --rhs small.mtx --output x.mtx --nruns 2 -x
  holds x.mtx '2 2 1 0 0 1'
  says out 'log|det A|   4.158883083' 2
  says out '2-norm of x  1.4142136' 2
done
run 0 posv --input <(cat small.mtx) --output /dev/stdout
holds out '2 1 0.234375 0.03125'
says err 'dposv: N = 2'

matrix complex.mtx 'coordinate complex hermitian' '2 2 3' '1 1 4 0' '2 1 0 2' '2 2 17 0'
run 0 potrf --input complex.mtx --output l.mtx -x
says out zpotrf
holds l.mtx '2 2 2 0 0 1 0 0 4 0'
run 0 posv --input small.mtx --rhs complex.mtx -x
says out zposv
refuses 1 'cannot be read in a real precision' posv --input complex.mtx --precision d

refuses 1 'lopsided.mtx is not symmetric: A(2, 1) = 2 but A(1, 2) = 0' posv --input lopsided.mtx
run 0 potrf --input lopsided.mtx -u L --output l.mtx -x
says err 'Only its lower triangle is used'
holds l.mtx '2 2 2 1 0 4'
matrix rounded.mtx 'array real general' '2 2' 4 2 2.0000000000000004 17
run 0 posv --input rounded.mtx -x
matrix not_hermitian.mtx 'array complex symmetric' '2 2' '4 0' '0 2' '17 0'
refuses 1 'not Hermitian: A(2, 1) = 0+2i but A(1, 2) = 0+2i' posv --input not_hermitian.mtx
matrix not_real.mtx 'array complex general' '1 1' '4 1'
refuses 1 'A(1, 1) = 4+1i is not real' posv --input not_real.mtx

matrix oblong.mtx 'array real general' '1 2' 1 2
refuses 1 'needs a square matrix, but oblong.mtx is 1 x 2' posv --input oblong.mtx
refuses 1 'oblong.mtx has 1 rows, but small.mtx has 2 columns' posv --input small.mtx --rhs oblong.mtx
refuses 1 'cannot read absent.mtx' posv --input absent.mtx
# The matrix could never be made, so the path was looked at first.
refuses 1 'cannot write absent/x.mtx' posv -N 90000000 --output absent/x.mtx
refuses 1 'No space left' posv --input small.mtx --output /dev/full

echo before >x.mtx
matrix nan.mtx 'array real symmetric' '2 2' 4 nan 17
for routine in potrf potrs posv; do
  for file in indefinite.mtx nan.mtx; do
    refuses 1 'order 2 is not positive definite' "$routine" --input $file --output x.mtx --json
    has info 2
  done
done
refuses 1 'truncated.mtx:4: the file ends' posv --input truncated.mtx --output x.mtx
refuses 1 'the scaled residual is inf and its limit is 30' \
  posv --input huge.mtx --rhs tiny.mtx --precision s -x --output x.mtx
says out FAILED
matrix infinite.mtx 'array real general' '1 1' inf
refuses 1 'the scaled residual is nan and its limit is 30' potrf --input infinite.mtx -x
says x.mtx before
