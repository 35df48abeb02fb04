#!/bin/bash
# Stands in for adb and for the programs of a device, by the name that it is called under. device.go sets it up.
#
# The folder $DEVICE is the device's root. These files in it set its state:
#     serials    one line a connected device        level    the API level
#     user       the user in the foreground         cut      if it exists, the connection breaks while a file is read
#     properties/NAME   a system property           user-only   if it exists, the kernel cannot be sampled
# It appends adb's arguments to "calls", and leaves the last ones of am instrument and monkey in "arguments".
set -u
shopt -s nullglob
DEVICE_PATH=$PATH PATH=$HOST_PATH
level=$(<"$DEVICE/level") user=$(<"$DEVICE/user") apps=$DEVICE/data/app

die() { echo "$1" >&2; exit "${2:-1}"; }
home() { echo "$DEVICE/data/user/${2:-$user}/$1"; }
badging() { aapt2 dump badging "$1" 2>/dev/null; }
signer() { apkverifier "$1" 2>/dev/null | sed -n 's/^Cert \([0-9a-f]*\).*/\1/p'; }
rooted() { sed -E "s,/(sdcard|data|system)/,$DEVICE&,g"; }

tool_adb() {
	local serial=${ANDROID_SERIAL-} serials
	echo "$*" >>"$DEVICE/calls"
	[ "$1" != -s ] || { serial=$2; shift 2; }
	mapfile -t serials <"$DEVICE/serials"
	if [ -n "$serial" ]; then
		grep -qxF -- "$serial" "$DEVICE/serials" || die "adb: device '$serial' not found"
	else
		[ ${#serials[@]} -gt 0 ] || die "adb: no devices/emulators found"
		[ ${#serials[@]} = 1 ] || die "adb: more than one device/emulator"
	fi
	case $1 in
	get-serialno) echo "${serial:-${serials[0]}}" ;;
	install | install-multiple) install_apks "$@" ;;
	push) install -D "$2" "$(rooted <<<"$3")" ;;
	shell) shift; shell "$*" ;;
	exec-out)
		# It has one stream, and no exit status.
		if [[ -e $DEVICE/cut && $2 == *'(cat '* ]]; then shell "$2" | head -c 50; else shell "$2" 2>&1; fi
		return 0
		;;
	*) die "adb: unknown command $1" ;;
	esac
}

shell() {
	local script
	script=$(rooted <<<"$1")
	(cd "$DEVICE" && PATH=$DEVICE/system/bin sh -c "$script" </dev/null)
}

refuse() {
	[ "$level" -lt 24 ] || die "adb: failed to install: Failure [$1: refused]"
	echo "Failure [$1]"
	exit 0
}

install_apks() {
	local verb=$1 file files=() options=" " name split base=
	shift
	for file; do
		case $file in
		-*) options+="$file " ;;
		*.apk) files+=("$file") ;;
		*) die "adb: filename doesn't end .apk or .apex: $file" ;;
		esac
	done
	[ "$verb" = install-multiple ] || [ ${#files[@]} = 1 ] || die "adb: install takes one file"
	local staged=$DEVICE/staged
	rm -rf "$staged" && mkdir "$staged"
	for file in "${files[@]}"; do
		split=$(badging "$file" | sed -n "1s/.* split='\([^']*\)'.*/split_\1/p")
		[ ! -e "$staged/${split:-base}.apk" ] || refuse INSTALL_FAILED_INVALID_APK
		cp "$file" "$staged/${split:-base}.apk"
	done
	base=$staged/base.apk
	name=$(aapt2 dump packagename "$base")
	[ -n "$(signer "$base")" ] || refuse INSTALL_PARSE_FAILED_NO_CERTIFICATES
	if [ -d "$apps/$name" ]; then
		[[ $options == *" -r "* ]] || [ "$level" -ge 28 ] || refuse INSTALL_FAILED_ALREADY_EXISTS
		[ "$(signer "$base")" = "$(signer "$apps/$name/base.apk")" ] || refuse INSTALL_FAILED_UPDATE_INCOMPATIBLE
	fi
	force_stop "$name"
	rm -rf "${apps:?}/$name" && mv "$staged" "$apps/$name"
	mkdir -p "$(home "$name")"
	echo Success
}

force_stop() {
	local file
	for file in "$DEVICE/processes/$1"-*; do
		! grep -qsF "$DEVICE" "/proc/${file##*-}/cmdline" || kill -9 "${file##*-}"
		rm "$file"
	done
}

# become_app PACKAGE EXTRA_CLASSPATH STEP... becomes a process of the app.
become_app() {
	: >"$DEVICE/processes/$1-$BASHPID"
	# A real app lives long enough for a waiting simpleperf to find it.
	while [ -s "$DEVICE/waiting" ] && grep -qsF "$DEVICE" "/proc/$(<"$DEVICE/waiting")/cmdline"; do sleep 0.02; done
	mkdir -p "$(home "$1")/cache"
	EXTERNAL_STORAGE=$DEVICE/sdcard exec "$ARTRUN" "-Duid=$((user * 100000 + 10123))" "-Djava.io.tmpdir=$(home "$1")/cache" \
		-cp "$FRAMEWORK:$2$apps/$1/base.apk" android.app.AppProcess "${@:3}" 2>>"$DEVICE/logcat"
}

tool_getprop() { if [ "$1" = ro.build.version.sdk ]; then echo "$level"; else cat "$DEVICE/properties/$1" 2>/dev/null || echo; fi; }
tool_setprop() { echo "$2" >"$DEVICE/properties/$1"; }

tool_pidof() {
	local file
	for file in "$DEVICE/processes/$1"-*; do
		! grep -qsF "$DEVICE" "/proc/${file##*-}/cmdline" || { echo "${file##*-}"; return; }
	done
	return 1
}

# Like the real one it changes properties, is deaf to signals until the app starts, and ends with the app's process.
# Its file only has its arguments, and it adds its process id to "samplers", and to "sampling" once it has found the app.
tool_simpleperf() {
	local all=$* app out event pid stopped=
	echo $$ >>"$DEVICE/samplers"
	[ "$1" = record ] || die "simpleperf E command.cpp:1] unknown command $1"
	shift
	while [ $# -gt 0 ]; do
		case $1 in
		--app) app=$2 ;;
		-o) out=$2 ;;
		-e) event=$2 ;;
		-f | --clockid) ;;
		-g) shift; continue ;;
		*) die "simpleperf_app_runner: arg isn't allowed: $1" ;;
		esac
		shift 2
	done
	tool_setprop security.perf_harden 0
	tool_setprop debug.perf_event_mlock_kb 32800
	[[ ! -e $DEVICE/user-only || $event == *:u ]] || die "simpleperf E event_selection_set.cpp:1] Can't record kernel samples."
	aapt2 dump xmltree --file AndroidManifest.xml "$apps/$app/base.apk" | grep -q 'debuggable\|profileable' ||
		die "simpleperf E environment.cpp:1] Package $app doesn't exist or isn't debuggable/profileable."
	: >"$out" || exit
	trap stopped=1 INT TERM HUP
	if ! pid=$(tool_pidof "$app"); then
		echo $$ >"$DEVICE/waiting"
		echo "simpleperf I environment.cpp:1] Waiting for process of app $app" >&2
		until pid=$(tool_pidof "$app"); do sleep 0.02; done
		echo "simpleperf I environment.cpp:1] Got process $pid for package $app" >&2
		: >"$DEVICE/waiting"
	fi
	echo $$ >>"$DEVICE/sampling"
	while [ -z "$stopped" ] && grep -qsF "$DEVICE" "/proc/$pid/cmdline"; do sleep 0.05; done
	echo "PERFILE2 $all" >"$out"
	echo "simpleperf I cmd_record.cpp:1] Samples recorded: 0. Samples lost: 0." >&2
}

tool_pm() {
	[ -d "$apps/$2" ] || exit 1
	case $1 in
	path) echo "package:/data/app/$2/base.apk" ;;
	clear | uninstall)
		force_stop "$2"
		rm -rf "$(home "$2")" "$DEVICE"/sdcard/Android/{data,media}/"$2"
		if [ "$1" = clear ]; then mkdir "$(home "$2")"; else rm -r "${apps:?}/$2"; fi
		echo "$1 $2" >>"$DEVICE/deletions"
		echo Success
		;;
	*) die "Unknown command: $1" 255 ;;
	esac
}

tool_run-as() {
	local name=$1 owner=0
	shift
	[ "$1" != --user ] || { owner=$2; shift 2; }
	[ -d "$apps/$name" ] || die "run-as: unknown package: $name"
	badging "$apps/$name/base.apk" | grep -q application-debuggable || die "run-as: package not debuggable: $name"
	cd "$(home "$name" "$owner")" && PATH=$DEVICE/system/bin exec "$@"
}

tool_am() {
	case $1 in
	get-current-user) [ "$level" -ge 24 ] || die "Error: unknown command '$1'"; echo "$user" ;;
	force-stop) force_stop "$2" ;;
	instrument) shift; printf '%s\n' "$@" >"$DEVICE/arguments"; am_instrument "$@" ;;
	*) die "Unknown command: $1" 255 ;;
	esac
}

am_instrument() {
	local pairs=() tests target
	while [[ $1 == -* ]]; do
		[ "$1" != -e ] || { pairs+=("$2" "$3"); shift 2; }
		shift
	done
	[ $# = 1 ] || die "Error: Argument expected"
	[[ $1 != androidx.test.orchestrator/* ]] || { orchestrate "${pairs[@]}"; return; }
	tests=$apps/${1%/*}/base.apk target=com.example.shop
	if [ "$(signer "$tests")" != "$(signer "$apps/$target/base.apk")" ]; then
		die "java.lang.SecurityException: Permission Denial: starting instrumentation $1 not allowed because package ${1%/*} does not have a signature matching the target $target"
	fi
	force_stop "$target"
	{ (become_app "$target" "$tests:" instrument "${1#*/}" "${pairs[@]}") | tee "$DEVICE/printed"; } 2>/dev/null
	grep -q ^INSTRUMENTATION_CODE "$DEVICE/printed" || printf 'INSTRUMENTATION_RESULT: shortMsg=Process crashed.\nINSTRUMENTATION_CODE: 0\n'
}

# orchestrate KEY VALUE... lists the tests, and runs each in a process of its own.
orchestrate() {
	local options=() runner= clear= test output
	[ -n "${SHELL_SERVER_PATH-}" ] || die "Cannot find secret for ShellExecutor binder"
	while [ $# -gt 0 ]; do
		case $1 in
		targetInstrumentation) runner=$2 ;;
		clearPackageData) clear=$2 ;;
		*) options+=(-e "$1" "$2") ;;
		esac
		shift 2
	done
	for test in $(am_instrument "${options[@]}" -e log true "$runner" | sed -n 's/^TEST //p'); do
		[ "$clear" != true ] || PATH=$SHELL_SERVER_PATH pm clear com.example.shop >/dev/null
		output=$(am_instrument "${options[@]}" -e class "$test" "$runner")
		sed '/^INSTRUMENTATION_RESULT/,$d' <<<"$output"
		[[ $output != *"Process crashed."* ]] || printf 'INSTRUMENTATION_STATUS: %s\n' "class=${test%#*}" "test=${test#*#}" stack=crashed
		[[ $output != *"Process crashed."* ]] || echo "INSTRUMENTATION_STATUS_CODE: -2"
	done
	printf 'INSTRUMENTATION_RESULT: stream=\nINSTRUMENTATION_CODE: -1\n'
}

tool_app_process() {
	[ -f "${CLASSPATH-}" ] || [ -f "$DEVICE${CLASSPATH-}" ] || die Aborted 134
	[ "$2" = androidx.test.services.shellexecutor.ShellMain ] || die Aborted 134
	SHELL_SERVER_PATH=$DEVICE_PATH PATH=$DEVICE_PATH exec "${@:3}"
}

# The app goes on running afterwards. The seed 13 finds a crash.
tool_monkey() {
	printf '%s\n' "$@" >"$DEVICE/arguments"
	[ "$1 $2" = "-p com.example.shop" ] || die "** No activities found to run, monkey aborted." 252
	read -r < <(become_app "$2" "" Cart.add stay)
	[[ " $* " != *" -s 13 "* ]] || die $'// CRASH: com.example.shop (pid 4242)\n// Short Msg: java.lang.IllegalStateException\n** Monkey aborted due to error.' 7
	echo "Events injected: ${*: -1}"
}

"tool_${0##*/}" "$@"
