#!/bin/bash
# Prepares what the tests of the Gradle plugin need, so that they run offline. Needs micromamba, a JDK and unzip.
#
# usage: setup.sh CORE_CLASSES OUT     (CORE_CLASSES is the jar with Android's java.* classes)
#
#     OUT/8, OUT/9    Gradle
#     OUT/home        a Gradle user home that holds what downloads/build.gradle names
#     OUT/sdk         a made-up Android SDK
set -euo pipefail
[ $# = 2 ] || { echo "usage: setup.sh CORE_CLASSES OUT" >&2; exit 2; }
here=$(dirname "$(readlink -f "$0")") core=$(readlink -f "$1") out=$(readlink -f "$2")
work=$(mktemp -d); trap 'rm -rf "$work"' EXIT
shopt -s globstar

for version in 8.11.1 9.3.1; do
	micromamba create -q -y -p "$out/${version%%.*}" -c conda-forge --no-deps gradle=$version >&2
done

cp -r "$here/downloads" "$work"
JAVA_OPTS=-XX:TieredStopAtLevel=1 "$out/9/bin/gradle" -q --no-daemon -g "$out/home" -p "$work/downloads" \
	-Dorg.gradle.jvmargs='-Xmx512m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC' download >&2

# The platform has Android's real java.* classes and resource table, but only the sample app's stubs of android.*.
platform=$out/sdk/platforms/android-34
mkdir -p "$platform" "$work/jar"
printf '%s\n' AndroidVersion.ApiLevel=34 Pkg.Revision=1 Platform.Version=14 >"$platform/source.properties"
printf '%s\n' ro.build.version.sdk=34 ro.build.version.release=14 ro.build.version.codename=REL >"$platform/build.prop"
# The Android plugin refuses a platform whose R.attr is empty.
echo 'package android; public final class R { public static final class attr { public static final int theme = 0x01010000; } }' >"$work/R.java"
javac -J-XX:TieredStopAtLevel=1 --release 8 -d "$work/jar" "$work/R.java" "$here"/../sample/stubs/**/*.java
unzip -q -d "$work/jar" "$core" 'java/*'
unzip -q -d "$work/jar" /usr/share/android-framework-res/framework-res.apk AndroidManifest.xml resources.arsc
jar c0Mf "$platform/android.jar" -C "$work/jar" .

# The Android plugin brings its own D8, R8, aapt2 and signer. It only checks that these are there.
tools=$out/sdk/build-tools/36.0.0
mkdir -p "$tools/lib" "$out/sdk/platform-tools"
echo Pkg.Revision=36.0.0 | tee "$tools/source.properties" >"$out/sdk/platform-tools/source.properties"
for name in aapt aapt2 dexdump zipalign; do ln -s "$(command -v $name)" "$tools/$name"; done
touch "$tools"/{aidl,bcc_compat,lld,llvm-rs-cc,split-select} \
	"$tools"/{aarch64-linux-android,arm-linux-androideabi,i686-linux-android,mipsel-linux-android,x86_64-linux-android}-ld
mkdir -p "$tools"/renderscript/{include,clang-include}
jar cMf "$tools/core-lambda-stubs.jar" -C "$work/jar" java/lang/invoke/LambdaMetafactory.class

# A first build would write these, and so spoil its own entry in the configuration cache.
describe() {
	cat >"$out/sdk/${1/;//}/package.xml" <<-XML
		<common:repository xmlns:common="http://schemas.android.com/repository/android/common/02"
		    xmlns:generic="http://schemas.android.com/repository/android/generic/02"
		    xmlns:sdk="http://schemas.android.com/sdk/android/repo/repository2/03" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
		  <localPackage path="$1">
		    <type-details xsi:type="$3">${4:-}</type-details>
		    <revision><major>$2</major><minor>0</minor><micro>0</micro></revision>
		    <display-name>$1</display-name>
		  </localPackage>
		</common:repository>
	XML
}
describe platform-tools 36 generic:genericDetailsType
describe 'build-tools;36.0.0' 36 generic:genericDetailsType
describe 'platforms;android-34' 1 sdk:platformDetailsType '<api-level>34</api-level><base-extension>true</base-extension><layoutlib api="0"/>'
