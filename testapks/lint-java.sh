#!/bin/bash
# Compiles every Java source of the repository with all of javac's warnings as errors.
#
# usage: lint-java.sh CACHE     (the folder that setup.sh fills)
set -euo pipefail
[ $# = 1 ] || { echo "usage: lint-java.sh CACHE" >&2; exit 2; }
tools=$1/artrun/tools jars=/usr/share/java
if [ ! -f "$tools/core-classes.jar" ] || [ ! -d "$1/robolectric" ]; then
	echo "lint-java.sh: Android's class library or Robolectric is missing, so no Java was checked: run testapks/setup.sh" >&2
	[ "${CI:-}" != true ]
	exit
fi
tools=$(cd "$tools" && pwd) robolectric=$(cd "$1/robolectric" && pwd)
cd "$(dirname "$0")/.."
work=$(mktemp -d); trap 'rm -rf "$work"' EXIT
shopt -s globstar nullglob
declare -A checked
status=0

# check OPTION... SOURCE...
# Two warnings are about the tools and not our code: -options, that Java 8 is old, and -path, that the
# manifest of a Debian jar names one that is not installed.
check() {
	local argument
	for argument; do checked[$argument]=yes; done
	javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -Xlint:all,-options,-path -Werror -encoding UTF-8 -proc:none \
		-d "$(mktemp -d -p "$work")" "$@" || status=1
}

check_on_android() { check -source 8 -target 8 -bootclasspath "$tools/core-classes.jar" "$@"; }

# check_program SOURCE OPTION... is for a program in one file, whose class is Main whatever the file's name.
check_program() {
	local copy=$work/$1/Main.java
	checked[$1]=yes
	install -D "$1" "$copy"
	check_on_android "${@:2}" "$copy"
}

check_on_android runtime/**/*.java
# These take the place of some of those.
check_on_android -sourcepath runtime/offload/src:runtime/src internal/offload/decisions/testdata/fakes/*.java

aapt2 compile -o "$work" testapks/sample/res/*/*.xml
aapt2 link -o "$work/sample.apk" --java "$work/generated" --manifest testapks/sample/AndroidManifest.xml \
	-I /usr/share/android-framework-res/framework-res.apk "$work"/*.flat
check_on_android testapks/sample/**/*.java "$work"/generated/**/*.java

check_on_android testapks/e2e/testdata/prologue/*.java
check_on_android testapks/shrunk/**/*.java testapks/workloads/jacoco/Offline.java
check_on_android -Xlint:-serial testapks/art/run/{HostProvider,smoke/Smoke}.java

# The libraries' own class files lack annotations that they refer to.
libraries=$(printf "$jars/%s.jar:" gson commons-compress commons-math3 baksmali smali dexlib2 guava org.jacoco.core)
for source in testapks/workloads/*.java; do check_program "$source" -Xlint:-classfile -cp "$libraries"; done
check -Xlint:-classfile -cp "$tools/asm.jar:$tools/dx.jar:$libraries" testapks/art/run/{BuildCases,Desugar}.java \
	testapks/bench/*.java testapks/workloads/jacoco/Instrument.java

check_on_android -cp "$robolectric/junit-4.13.2.jar" testapks/android/{app,framework,tests}/**/*.java
check -Xlint:-classfile -cp "$robolectric/*" -sourcepath runtime/src testapks/android/robolectric/**/*.java

for source in internal/report/coverage/testdata/jacoco/*.java; do check -cp "$libraries$jars/org.jacoco.report.jar" "$source"; done
# These call Kotlin code, so only the build.sh beside them can compile them.
for source in internal/report/coverage/testdata/cases/*.java; do checked[$source]=yes; done

# setup.sh compiles these with the same warnings, as it fetches their libraries.
checked[testapks/bench/soot/SootGraph.java]=yes
checked[testapks/sdk/Lacking.java]=yes

check_on_android -Xlint:-classfile -cp "$robolectric/*:$libraries" testapks/offloading/src/*/*.java
check_on_android testapks/remote/src/*/*.java
check_on_android testapks/remote/testdata/resources/**/*.java
check_on_android -sourcepath runtime/offload/src testapks/wire/src/*/*.java
check_on_android -sourcepath runtime/offload/src:runtime/src internal/offload/serve/testdata/*.java

# Gradle compiles these with the same warnings, when the tests run.
for source in gradle/**/*.java; do checked[$source]=yes; done
check_on_android -cp "$robolectric/junit-4.13.2.jar" testapks/gradle/testdata/**/*.java

# What is left are programs that tests run. Doing what javac advises against is their purpose.
for source in **/*.java; do
	[ -z "${checked[$source]-}" ] && [[ $source != build/* ]] || continue
	if grep -qE '^(public )?(final )?class Main\b' "$source"; then
		check_program "$source" -Xlint:-divzero,-fallthrough,-finally,-serial
	else
		check_on_android -sourcepath "${source%/*}" "$source"
	fi
done
exit $status
