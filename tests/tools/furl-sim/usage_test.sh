#!/usr/bin/env bash
# The flags of furl-sim, and the models that it reads.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/../common.sh"
machine=$FURL_MACHINES/cluster.json
export XDG_CACHE_HOME=$PWD/cache FURL_GPUS=0

run 0 --help
says out 'furl-sim models'
refuses 2 'name a routine'
refuses 2 "'getrf' is not potrf" getrf
refuses 2 'furlc build my.jdf' my.jdf
refuses 2 '--machine is missing' potrf --tiles 4
refuses 2 'either --tiles or -N' potrf --machine "$machine"
refuses 2 "--tiles must be a whole number from 1 to 10000, not '4x'" potrf -m "$machine" --tiles 4x
refuses 2 'the schedulers are auto, steal' potrf -m "$machine" --tiles 4 --scheduler fifo
refuses 1 'cannot read the machine absent.json' potrf -m absent.json --tiles 4
refuses 1 'cannot run ./absent' ./absent -m "$machine"
refuses 1 "for its kernel, 'geqrt'" geqrf -m "$FURL_MACHINES/nehalem_3_fx5800.json" --tiles 4

run 0 gemm -m "$machine" --tiles 4 --nodes 4 --cores 3 --gpus 1
says out 'Simulated: 4 node(s) of 3 core(s) and 1 GPU(s), under multiprio'
run 0 potrf -m "$machine" -N 3000 --json
says out '"scheduler":"steal"'

run 0 models
says out 'Nothing has been measured'
refuses 1 'run it once with FURL_CALIBRATE=1' potrf -m this -N 600 -t 100
FURL_CALIBRATE=1 "$FURL_LA" potrf -N 600 -t 100 >/dev/null
run 0 models
says out 'PotrfGraph[T = double].update#'
run 0 potrf -m this -N 600 -t 100 --json
says out '"tasks":{"cpu":56,'
