#!/bin/bash
# Builds what runs on the stand-in for a device: framework.dex, and the unsigned release.apk, debug.apk and tests.apk.
# junit.apk has JUnit and nothing else.
# Needs aapt2, jar and artdex on PATH.
#
# usage: build.sh JARS OUT     (JARS is the folder with JUnit)
set -euo pipefail
[ $# = 2 ] || { echo "usage: build.sh JARS OUT" >&2; exit 2; }
here=$(dirname "$(readlink -f "$0")") jars=$(readlink -f "$1") out=$(readlink -f "$2")
work=$(mktemp -d); trap 'rm -rf "$work"' EXIT
shopt -s globstar
cd "$work"

# pack NAME DEX_FOLDER PACKAGE XML
pack() {
	echo "<manifest xmlns:android='http://schemas.android.com/apk/res/android' package='$3' android:versionCode='1'>
		<uses-sdk android:minSdkVersion='21' android:targetSdkVersion='34'/>$4</manifest>" >manifest.xml
	aapt2 link -o "$out/$1.apk" --manifest manifest.xml -I /usr/share/android-framework-res/framework-res.apk
	jar uMf "$out/$1.apk" -C "$2" classes.dex
}

mkdir app tests junit classes
javac -J-XX:TieredStopAtLevel=1 --release 8 -d classes "$here"/app/**/*.java
artdex app/classes.dex classes
artdex "$out/framework.dex" "$here"/framework/**/*.java
artdex junit/classes.dex "$jars"/{junit-4.13.2,hamcrest-core-1.3}.jar
javac -J-XX:TieredStopAtLevel=1 --release 8 -d classes "$here"/framework/android/os/Bundle.java
CLASSPATH=classes artdex tests/classes.dex "$jars"/{junit-4.13.2,hamcrest-core-1.3}.jar "$here"/tests/**/*.java

pack release app com.example.shop "<application/>"
pack debug app com.example.shop "<application android:debuggable='true'/>"
pack junit junit com.example.junit "<application/>"
pack tests tests com.example.shop.test "<instrumentation android:name='.Runner' android:targetPackage='com.example.shop'/><application/>"
