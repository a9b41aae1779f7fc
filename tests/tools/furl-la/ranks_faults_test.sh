#!/usr/bin/env bash
# Usage: ranks_faults_test.sh MPI-RUN TRANSPORT RANKS FURL-LA
# On several ranks a fault is reported once, and every rank exits with the same status.
# shellcheck source-path=SCRIPTDIR
source "$(dirname "$0")/common.sh"
ranks=$3

# mpirun ends a job at its first failure, so a shell notes each rank's status and succeeds.
# shellcheck disable=SC2016
command=("${@:1:3}" bash -c '"$@"; echo $? >>statuses' rank "$4")

# all_refuse STATUS TEXT ARGUMENTS...
all_refuse() {
  rm -f statuses
  refuses 0 "${@:2}"
  says statuses "$1" "$ranks"
}

run 0 --help
says out 'Routines,'
all_refuse 2 '-N takes a whole number' posv -N many
all_refuse 2 'steal' posv -o fastest
all_refuse 2 'does not divide' posv -P 5
all_refuse 1 GPU posv -g 64
all_refuse 1 'truncated.mtx:4: the file ends' posv --input truncated.mtx
all_refuse 1 'A(2, 1) = 2 but A(1, 2) = 0' posv --input lopsided.mtx -t 1
all_refuse 1 'info = 2' posv --input indefinite.mtx -t 1
all_refuse 1 'its limit is 30' posv --input huge.mtx --rhs tiny.mtx --precision s -x
all_refuse 2 'tune times one rank' tune --output profile.json
FURL_KERNELS=abacus all_refuse 1 FURL_KERNELS posv -N 50

# Only the last rank's profile is bad.
echo '{"version": 2}' >"$((ranks - 1)).json"
echo '{"version": 1}' >0.json
# shellcheck disable=SC2016
command[5]='FURL_PROFILE=$OMPI_COMM_WORLD_RANK.json '${command[5]}
all_refuse 1 '.json: it has version 2' posv -N 50
