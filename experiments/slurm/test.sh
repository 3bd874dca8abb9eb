#!/bin/sh
# Tests array.sbatch on a real Slurm: a private cluster of one node, on loopback, that lives in a
# temporary folder. It needs root, and installs Debian's packages if they are missing.
#
#   experiments/slurm/test.sh [PATH OF chemman]
set -eu

fail() {
    echo "slurm test: $*" >&2
    exit 1
}

[ "$(id -u)" = 0 ] || fail "Slurm's daemons need root"
CHEMMAN=$(command -v "${1:-chemman}") || fail "no program ${1:-chemman}; give its path"
CHEMMAN=$(realpath "$CHEMMAN")
# The daemons listen on the address of the host name. Where that is not loopback, the test takes
# the name localhost for itself.
address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 { print $1 }')
case $(hostname):$address in
*:127.*) ;;
localhost:*) fail "localhost is not a loopback address" ;;
*) exec unshare --uts sh -c 'hostname localhost && exec "$@"' sh "$0" "$CHEMMAN" ;;
esac
here=$(realpath "$(dirname "$0")")
spec=$here/../tiny.toml
PATH=$PATH:/usr/sbin
for program in munged slurmctld slurmd sbatch; do
    if ! command -v "$program" >/dev/null; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
            munge slurmctld slurmd slurm-client
    fi
done

work=$(mktemp -d)
daemons=
clean_up() {
    status=$?
    [ "$status" = 0 ] || tail -n 15 "$work"/*.log "$work"/*.out >&2 || true
    for daemon in $daemons; do
        kill "$daemon" 2>/dev/null || true
        wait "$daemon" || true
    done
    rm -rf "$work"
    exit "$status"
}
trap clean_up EXIT
trap 'exit 130' INT TERM

start() {
    "$@" >"$work/$1.log" 2>&1 &
    daemons="$! $daemons"
}

await() {
    for _ in $(seq 120); do
        "$@" && return
        sleep 0.5
    done
    fail "gave up waiting for: $*"
}

is_idle() {
    [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]
}

cd "$work"
chmod 755 .
mkdir state spool
cat >slurm.conf <<CONF
ClusterName=chemman
SlurmctldHost=localhost($address)
SlurmctldPort=${SLURM_TEST_PORT:-26817}
SlurmdPort=$((${SLURM_TEST_PORT:-26817} + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
NodeName=localhost NodeAddr=$address CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
CONF
export CHEMMAN SLURM_CONF="$work/slurm.conf"

(umask 077 && head -c 128 /dev/urandom >munge.key)
start munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munged.pid" --seed-file="$work/munged.seed"
await test -S munge.socket
start slurmctld -D
start slurmd -D -N localhost
await is_idle

timeout 300 sbatch --wait --array=1-3 "$here/array.sbatch" "$spec" array || fail "a task failed"
"$CHEMMAN" report array >/dev/null
"$CHEMMAN" run "$spec" --out whole >/dev/null 2>&1
# Columns 1 to 15 run from the instance to the gap. The times come after them.
cut -d, -f1-15 array/merged-runs.csv | sort >array.txt
cut -d, -f1-15 whole/runs.csv | sort >whole.txt
diff array.txt whole.txt || fail "the shards differ from a whole run"
runs=$(($(wc -l <array.txt) - 1))
[ "$runs" -gt 0 ] || fail "nothing ran"
echo "slurm test: passed; 3 tasks on $(sinfo --version) gave the $runs runs of a whole run"
