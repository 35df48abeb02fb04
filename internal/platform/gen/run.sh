#!/bin/bash
# Writes ../table.zip. It downloads 190 MB through Maven, and needs what testapks/setup.sh needs.
set -euo pipefail
cd "$(dirname "$0")"
../../../testapks/setup.sh packages art shrunk
cache=${DEXWRIGHT_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/dexwright-test}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# get FOLDER ARTIFACT...
get() {
	local artifact
	for artifact in "${@:2}"; do (cd "$work" && mvn -B -q dependency:copy -Dartifact="$artifact" -DoutputDirectory="$work/$1" >&2); done
}
get framework org.robolectric:android-all:15-robolectric-12650502
get optional com.google.android:android{,-test}:4.1.1.4 junit:junit:3.8.2 commons-logging:commons-logging:1.1.1 \
	org.apache.httpcomponents:http{core,client}:4.0.1

go run . -o ../table.zip --r8 "$cache/r8/r8.jar" \
	"$work"/framework/*.jar "$cache/artrun/tools/core-classes.jar" "$work"/optional/*.jar \
	/usr/lib/jvm/java-17-openjdk-amd64/jmods/java.{base,compiler,desktop,logging,prefs,sql,xml}.jmod
