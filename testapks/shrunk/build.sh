#!/bin/bash
# Shrinks, optimises and obfuscates the program in src. Needs artdex and proguard on PATH.
#
# usage: build.sh ARTRUN-FOLDER OUTDIR [R8.jar]
#
# Writes NAME.zip and NAME.map, its mapping file, and plain.zip, which is the program as written.
# NAME is proguard or, given R8, r8-lines and r8-pc.
set -euo pipefail
[ $# = 2 ] || [ $# = 3 ] || { echo "usage: build.sh ARTRUN-FOLDER OUTDIR [R8.jar]" >&2; exit 2; }
here=$(dirname "$(readlink -f "$0")")
library=$1/tools/core-classes.jar out=$2 r8=${3-}
work=$(mktemp -d); trap 'rm -rf "$work"' EXIT

javac -J-XX:TieredStopAtLevel=1 --release 8 -g -d "$work/classes" "$here"/src/Main.java "$here"/src/com/example/shop/*.java
jar cf "$work/in.jar" -C "$work/classes" .
artdex "$out/plain.zip" "$work/in.jar"

# minify NAME MIN-API RULES
minify() {
	java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "$r8" com.android.tools.r8.R8 --release --min-api "$2" --lib "$library" \
		--pg-conf "$3" --pg-map-output "$out/$1.map" --output "$out/$1.zip" "$work/in.jar"
}

if [ -z "$r8" ]; then
	proguard "@$here/rules.pro" -injars "$work/in.jar" -outjars "$work/out.jar" -libraryjars "$library" \
		-optimizationpasses 3 -dontnote -printmapping "$out/proguard.map" >&2
	artdex "$out/proguard.zip" "$work/out.jar"
else
	minify r8-lines 21 "$here/rules.pro"
	# From API 26, and with no file name to keep, R8 drops the line tables and maps bytecode offsets.
	grep -v -e -renamesourcefileattribute "$here/rules.pro" >"$work/pc.pro"
	minify r8-pc 26 "$work/pc.pro"
fi
