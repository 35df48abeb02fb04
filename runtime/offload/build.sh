#!/bin/bash
# Compiles the offloading runtime to client.dex, which an app carries, and worker.dex and standins.dex, which the
# server runs.
# Needs artdex on PATH: `make runtime` sees to that.
#
# usage: build.sh [FOLDER]     (default: that of the committed copies, which the binary embeds)
set -euo pipefail
[ $# -le 1 ] || { echo "usage: build.sh [FOLDER]" >&2; exit 2; }
here=$(dirname "$(readlink -f "$0")")
out=${1:-$here/../../internal/offload/runtimedex} package=$here/src/dexwright/runtime/offload
export LC_ALL=C
work=$(mktemp -d); trap 'rm -rf "$work"' EXIT

# Each dex has the classes that its first ones lead to, which javac finds on the class path.
# Those that choose the storage folder are the probes' own.
# Level 13 gives dex version 035, which every Android loads.
compile() { CLASSPATH=$here/src:$here/../src artdex "$work/$1" "${@:2}" --min-sdk-version=13 --no-locals; }
{ compile worker.dex "$package/Worker.java" && compile standins.dex "$here"/standins/{android/content{,/res},dexwright/runtime/standin}/*.java; } &
compile client.dex "$package"/{Dispatch,Built,Initialisers}.java || { wait; exit 1; }
wait $!
mv "$work"/{client,worker,standins}.dex "$out"
