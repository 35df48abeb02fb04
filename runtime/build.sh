#!/bin/bash
# Compiles the runtime to dex. Needs artdex on PATH: `make runtime` sees to that.
#
# usage: build.sh [OUT.dex]     (default: the committed copy, which the binary embeds)
set -euo pipefail
[ $# -le 1 ] || { echo "usage: build.sh [OUT.dex]" >&2; exit 2; }
here=$(dirname "$(readlink -f "$0")")
export LC_ALL=C

# stubs/ declares what the listeners use of Android, and of JUnit and AndroidX Test, which a test APK brings with it.
stubs=$(mktemp -d); trap 'rm -rf "$stubs"' EXIT
shopt -s globstar
javac -J-XX:TieredStopAtLevel=1 --release 8 -d "$stubs" "$here"/stubs/**/*.java

# Level 13 gives dex version 035, which every Android loads.
CLASSPATH=$stubs artdex "${1:-$here/../rewrite/internal/runtimedex/runtime.dex}" "$here"/src/**/*.java --min-sdk-version=13 --no-locals
