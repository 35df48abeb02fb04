#!/bin/bash
# Prepares what the tests need from outside the repository. docs/testing.md describes each part.
#
# usage: setup.sh [PART...]     (default: all but linter and peers, which make lint and make bench ask for)
#
# A part that is up to date costs a checksum. A part that this machine cannot have is left out with a
# warning, and the tests that need it skip; with CI=true that is an error.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
cache=${DEXWRIGHT_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/dexwright-test}
default_parts=(packages corpus art suite torture workloads shrunk jacoco coverage perfetto android gradle)
linter_version=2.12.2
r8_version=8.5.35 r8_sha256=4733945987ee0a840fafc34080b135259e01678412e07212b23f706334290294

# Maven and Debian's smali end before the JVM's optimising compiler would pay.
export JAVA_ARGS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
export MAVEN_OPTS="$JAVA_ARGS ${MAVEN_OPTS-}"

# The last line is what the setup scripts under art/ would otherwise install one by one.
debian_packages=(aapt android-framework-res apksigner apktool apkverifier chromium-headless-shell dexdump graphviz mksh parallel time zipalign
	libcommons-compress-java libcommons-math3-java libgoogle-gson-java libjacoco-java libsmali-java maven proguard-cli
	diff-cover lcov libxml2-utils libcapstone-dev linux-perf binutils lld llvm unzip file fish git zsh
	clang debian-archive-keyring default-jre-headless dpkg-dev g++ libexpat1 make openjdk-17-jdk-headless python3 xz-utils)

say() { echo "setup [${SECONDS}s]: $*" >&2; }
die() { say "$*"; exit 1; }
have() { command -v "$1" >/dev/null; }

leave_out() {
	[ "${CI:-}" != true ] || die "$1 cannot be had, and CI=true needs it: $2"
	say "leaving out $1: $2"
}

sha256() { if have sha256sum; then sha256sum; else shasum -a 256; fi | cut -d' ' -f1; }

is_debian12() {
	grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release && [ "$(dpkg --print-architecture)" = amd64 ]
}

missing_packages() {
	local installed
	installed=$(dpkg-query -Wf '${db:Status-Status} ${Package}\n' | sed -n 's/^installed //p')
	printf '%s\n' "${debian_packages[@]}" | grep -vxF "$installed" | paste -sd' ' - || true
}

# aside COMMAND... starts a job that no part builds on, to keep a second core busy. finish waits for all of them.
jobs_aside=()
aside() {
	"$@" &
	jobs_aside+=($!)
}
finish() {
	local job
	for job in ${jobs_aside[@]+"${jobs_aside[@]}"}; do wait "$job"; done
	jobs_aside=()
}

apt_updated=
apt_update() {
	[ -n "$apt_updated" ] || [ "$(id -u)" != 0 ] || apt-get -qq -o Acquire::Retries=3 update
	apt_updated=yes
}

apt_install() {
	finish # The corpus may hold apt's lock.
	say "installing $*"
	apt_update
	DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Acquire::Retries=3 \
		install --no-install-recommends "$@" >/dev/null
}

# why_no_art prints what keeps ART and the programs built with it from this machine, if anything.
why_no_art() {
	if ! is_debian12; then
		echo "it needs Debian 12 on x86-64"
	elif [ -n "$(missing_packages)" ]; then
		echo "first run as root: apt-get install --no-install-recommends $(missing_packages)"
	fi
}

# rebuild NAME SOURCE... calls build_NAME with an empty folder, unless the sources and the runtime are
# those of the last time. The folder gets its name only when it is whole.
rebuild() {
	local name=$1 stamp
	shift
	stamp=$({
		declare -f "build_$name" record_runs
		cat "$cache/artrun/.artrun"
		cd "$here" && find "$@" -type f | LC_ALL=C sort | xargs sha256sum
	} | sha256)
	[ "$(cat "$cache/$name/.stamp" 2>/dev/null)" != "$stamp" ] || return 0
	say "building $name"
	mkdir "$work/$name"
	PATH=$cache/artrun/bin:$PATH "build_$name" "$work/$name"
	echo "$stamp" >"$work/$name/.stamp"
	rm -rf "${cache:?}/$name"
	mv "$work/$name" "$cache/$name"
}

# record_runs DIR writes NAME.txt, what each NAME.zip prints before any instrumenting.
record_runs() {
	local zip
	for zip in "$1"/*.zip; do artrun -cp "$zip" Main >"${zip%.zip}.txt"; done
}

build_torture() { "$here/torture/build.sh" "$1"; }
build_workloads() { "$here/workloads/build.sh" "$1"; record_runs "$1"; }
build_proguarded() { "$here/shrunk/build.sh" "$cache/artrun" "$1"; record_runs "$1"; }
build_minified() { "$here/shrunk/build.sh" "$cache/artrun" "$1" "$cache/r8/r8.jar"; record_runs "$1"; }
build_jacoco() { "$here/workloads/build.sh" --jacoco "$1"; }
build_perfetto() { "$here/traceprocessor/build.sh" "$1"; }

# download SOURCE PACKAGE@VERSION DIR fetches one archive. Nothing in it is installed or run.
download() {
	case $1 in
	npm) (cd "$3" && npm pack --ignore-scripts --loglevel=error "$2" >/dev/null) ;;
	debian) (cd "$3" && apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=3 download "${2/@/=}") ;;
	esac
}

# extract SOURCE DIR PATH prints one file of the archive in DIR.
extract() {
	case $1 in
	npm) tar -xzOf "$2"/*.tgz "$3" ;;
	debian)
		[ -d "$2/root" ] || dpkg-deb -x "$2"/*.deb "$2/root"
		cat "$2/root/$3"
		;;
	esac
}

can_download() {
	case $1 in
	npm) have npm ;;
	debian) is_debian12 ;;
	*) die "corpus.tsv names an unknown source: $1" ;;
	esac
}

setup_packages() {
	local missing
	is_debian12 || { leave_out "the Debian packages" "this is not Debian 12 on x86-64"; return; }
	missing=$(missing_packages)
	[ -n "$missing" ] || return 0
	[ "$(id -u)" = 0 ] || { leave_out "the Debian packages" "$(why_no_art)"; return; }
	# shellcheck disable=SC2086 # one word a package
	apt_install $missing
}

# corpus_rows prints SOURCE PACKAGE PATH SHA256 FILE LIBRARIES for each row of corpus.tsv. FILE is its place in the
# cache, as in corpus.go, and LIBRARIES the folder to unpack its libraries into, or "-".
corpus_rows() {
	local source package path sum methods abis name file libraries
	while IFS=$'\t' read -r source package path sum methods _ _ abis name _; do
		file=jni/$name/${path##*/} libraries=-
		[ "$methods" = 0 ] || file=${path##*/}
		case $abis:$path in
		-:*) ;;
		*.so) file=jni/$name/$abis/${path##*/} ;;
		*) libraries=$cache/corpus/jni/$name ;;
		esac
		printf '%s\t' "$source" "$package" "$path" "$sum" "$cache/corpus/$file"
		echo "$libraries"
	done < <(tail -n +2 "$here/corpus.tsv")
}

# unpack_libraries ZIP SHA256 DIR writes each library of the zip to DIR/ABI/NAME.so.
unpack_libraries() {
	local entry abi
	[ "$(cat "$3/.stamp" 2>/dev/null)" != "$2" ] || return 0
	have unzip || { leave_out "the libraries of ${1##*/}" "it needs unzip"; return; }
	rm -rf "${3:?}"/*/
	unzip -Z1 "$1" '*.so' | while read -r entry; do
		abi=$(basename "$(dirname "$entry")")
		mkdir -p "$3/$abi"
		unzip -p "$1" "$entry" >"$3/$abi/${entry##*/}"
	done
	echo "$2" >"$3/.stamp"
}

setup_corpus() { aside fetch_corpus; }
fetch_corpus() {
	local source package path sum file libraries archive job jobs=()
	while IFS=$'\t' read -r -u 3 source package path sum file _; do
		archive=$work/${package//\//_}
		[ ! -f "$file" ] || [ "$(sha256 <"$file")" != "$sum" ] || continue
		can_download "$source" || { leave_out "${path##*/}" "it comes from $source"; continue; }
		[ ! -d "$archive" ] || continue
		say "downloading $package"
		mkdir "$archive"
		[ "$source" != debian ] || apt_update
		download "$source" "$package" "$archive" &
		jobs+=($!)
	done 3< <(corpus_rows)
	for job in ${jobs[@]+"${jobs[@]}"}; do wait "$job"; done

	while IFS=$'\t' read -r -u 3 source package path sum file libraries; do
		archive=$work/${package//\//_}
		if [ -d "$archive" ]; then
			extract "$source" "$archive" "$path" >"$work/app"
			[ "$(sha256 <"$work/app")" = "$sum" ] || die "$path in $package does not have the checksum in corpus.tsv"
			mkdir -p "${file%/*}"
			mv "$work/app" "$file"
		fi
		[ "$libraries" = - ] || [ ! -f "$file" ] || unpack_libraries "$file" "$sum" "$libraries"
	done 3< <(corpus_rows)
}

setup_art() {
	aside "$here/art/verify/setup.sh" "$cache/artverify"
	"$here/art/run/setup.sh" "$cache/artrun" >/dev/null
}

setup_torture() { rebuild torture torture; }
setup_workloads() { rebuild workloads workloads; }
setup_perfetto() { rebuild perfetto traceprocessor; }
setup_jacoco() { rebuild jacoco workloads; }

build_coverage() { "$here/../internal/report/coverage/testdata/build.sh" "$cache/artrun" "$cache/r8/r8.jar" "$1"; }
setup_coverage() {
	[ -f "$cache/r8/r8.jar" ] || { leave_out coverage "it needs R8, from the part shrunk"; return; }
	rebuild coverage ../internal/report/coverage/testdata/{build.sh,cases} workloads
}

# The parts with R8 are apart from the others, so that they alone are lost if Maven cannot get it.
setup_shrunk() {
	local jar=$cache/r8/r8.jar
	rebuild proguarded shrunk
	if [ ! -f "$jar" ] || [ "$(sha256 <"$jar")" != "$r8_sha256" ]; then
		say "downloading R8 $r8_version"
		(cd "$work" && mvn -B -q dependency:copy -Dartifact=com.android.tools:r8:$r8_version -DoutputDirectory="$work" >&2) ||
			{ leave_out R8 "Maven's repositories do not have it"; return; }
		[ "$(sha256 <"$work/r8-$r8_version.jar")" = "$r8_sha256" ] || die "R8 $r8_version does not have the pinned checksum"
		mkdir -p "$cache/r8"
		mv "$work/r8-$r8_version.jar" "$jar"
		rm -rf "$cache/minified"
	fi
	rebuild minified shrunk
}

build_robolectric() {
	local aar
	mvn -B -q -f "$here/android/pom.xml" dependency:copy-dependencies -DoutputDirectory="$1" >&2
	for aar in "$1"/*.aar; do (cd "$1" && jar xf "$aar" classes.jar && mv classes.jar "${aar%.aar}.jar" && rm "$aar"); done
}
build_android() { "$here/android/build.sh" "$cache/robolectric" "$1"; }
build_sdk() {
	local artifact
	for artifact in net.sf.androidscents.signature:android-api-level-21:5.0.1_r2:signature org.codehaus.mojo:animal-sniffer:1.23 org.ow2.asm:asm:9.4; do
		(cd "$1" && mvn -B -q dependency:copy -Dartifact=$artifact -DoutputDirectory="$1" >&2)
	done
	mv "$1"/*.signature "$1/android.signature"
	javac -Xlint:all,-path,-classfile -Werror -cp "$1/*" -d "$1" "$here/sdk/Lacking.java"
}
setup_android() {
	rebuild sdk sdk/Lacking.java
	rebuild robolectric android/pom.xml
	rebuild android android/{build.sh,app,framework,tests}
}

build_gradle() { "$here/gradle/setup.sh" "$cache/artrun/tools/core-classes.jar" "$1"; }
setup_gradle() {
	have micromamba || { leave_out Gradle "it comes from conda-forge, through micromamba"; return; }
	rebuild gradle gradle/{setup.sh,downloads} sample/stubs
}

build_soot() {
	mvn -B -q -f "$here/bench/soot/pom.xml" dependency:copy-dependencies -DoutputDirectory="$1" >&2
	javac -Xlint:all,-path,-classfile -Werror -cp "$1/*" -d "$1" "$here/bench/soot/SootGraph.java"
}
setup_peers() {
	rebuild soot bench/soot
	have androguard && return
	[ "$(id -u)" = 0 ] || { leave_out androguard "first run as root: apt-get install --no-install-recommends androguard"; return; }
	apt_install androguard
}

# conda-forge's build arrives in seconds, where compiling takes minutes.
setup_linter() {
	local dir=$cache/linter
	[ "$(cat "$dir/.stamp" 2>/dev/null)" != $linter_version ] || return 0
	say "installing golangci-lint $linter_version"
	rm -rf "$dir"
	{ have micromamba && micromamba create -q -y -p "$dir" -c conda-forge golangci-lint=$linter_version >&2; } ||
		GOBIN=$dir/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$linter_version
	echo $linter_version >"$dir/.stamp"
}

setup_suite() {
	[ -s "$cache/artrun/suite/cases.txt" ] && [ ! -d "$cache/artrun/suite/work" ] ||
		aside "$cache/artrun/bin/artsuite" >/dev/null
}

[ $# -gt 0 ] || set -- "${default_parts[@]}"
for part; do
	declare -F "setup_$part" >/dev/null || { echo "usage: setup.sh [PART...], of: ${default_parts[*]} linter peers" >&2; exit 2; }
done

mkdir -p "$cache"
cache=$(cd "$cache" && pwd)
if have flock; then
	exec 8>"$cache/.lock"
	flock 8
fi
work=$(mktemp -d "$cache/.work.XXXXXX")
trap 'wait; rm -rf "$work"' EXIT

for part; do
	case $part in
	packages | corpus | linter) why= ;;
	*) why=$(why_no_art) ;;
	esac
	if [ -n "$why" ]; then leave_out "$part" "$why"; else "setup_$part"; fi
done
finish
