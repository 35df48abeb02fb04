package calibrate

import (
	"fmt"
	"strings"

	"github.com/dexwright/dexwright/internal/energy/power"
)

// The plan of the guided run, in seconds from the script's start. The script and the search of the log both come from
// it. Users keep their logs, so a change needs a new pattern of bursts, and this plan kept beside it.
var (
	// The time before the first burst is for unplugging the phone. The bursts are uneven, so that they fit a log in
	// one place only.
	cpuBursts = []power.Interval{{From: 30, To: 34}, {From: 40, To: 48}, {From: 51, To: 57}}
	marker    = power.Interval{From: 26, To: 62}
	idle      = power.Interval{From: 62, To: 85}
	pings     = []float64{85, 115, 145}
)

const (
	// A burst of pings lasts from its first packet to its last. Only root may send them faster.
	pingSeconds, pingsASecond = 5, 5
	quietSeconds              = 25
	runSeconds                = 175
)

// Script returns the shell script that does the guided run on a phone.
func Script() string {
	var b strings.Builder
	b.WriteString(`#!/system/bin/sh
# The guided run of dexwright energy calibrate. Usage: sh calibrate.sh [ADDRESS-TO-PING]
trap '' HUP

# now sets t to the hundredths of a second since boot.
now() {
	read -r t _ </proc/uptime
	t=${t%.*}${t#*.}
}

# wait_until SECONDS sleeps until that long after the start, so that delays do not add up.
wait_until() {
	now
	left=$(($1 * 100 - (t - start)))
	[ $left -le 0 ] || sleep $((left / 100)).$((left / 10 % 10))$((left % 10))
}

# busy FROM TO keeps one core busy. A shell that has only just started can miss a gentler signal.
busy() {
	wait_until "$1"
	while :; do :; done &
	wait_until "$2"
	kill -9 $!
	wait $! 2>/dev/null
}

`)
	fmt.Fprintf(&b, `# send FROM keeps the radio in use for %d seconds.
send() {
	wait_until "$1"
	[ -z "$address" ] || ping -q -c %d -i %g -s 1400 -W 1 "$address"
}

address=$1
now
start=$t
`, pingSeconds, pingSeconds*pingsASecond+1, 1.0/pingsASecond)
	for _, burst := range cpuBursts {
		fmt.Fprintf(&b, "busy %g %g\n", burst.From, burst.To)
	}
	for _, from := range pings {
		fmt.Fprintf(&b, "send %g\n", from)
	}
	fmt.Fprintf(&b, "wait_until %d\necho finished\n", runSeconds)
	return b.String()
}

// Guide tells a user how to do the guided run.
const Guide = `A guided run measures a phone's idle power, one busy core, and a radio with its tail. It takes three minutes.

1. Close all apps. Set the brightness at which you will measure your app, not automatic, and a screen timeout of five
   minutes or more. Leave a still screen on. Turn on Wi-Fi or mobile data, not both.

2. Put the script on the phone:

     dexwright energy calibrate --script -o calibrate.sh
     adb push calibrate.sh /data/local/tmp/

3. Start the meter. With no meter, record the phone's own rails or battery with Perfetto: see docs/power.md.

4. Start the script. ADDRESS is a machine of yours that answers pings, such as your router. Without one, the radio is
   not measured.

     adb shell "nohup sh /data/local/tmp/calibrate.sh ADDRESS >/data/local/tmp/calibrate.txt 2>&1 & sleep 1"

5. Within 20 seconds, unplug USB, or end adb over Wi-Fi with adb disconnect. Leave the phone alone for three minutes.

6. Stop the meter, and export its log. Then make the device file:

     dexwright energy calibrate --power LOG --radio wifi -o device.json

For the other radio, run again, and add it with --radio mobile --device device.json.
If no radio is found, adb shell cat /data/local/tmp/calibrate.txt shows what ping said.

The run has no probes and no transfers. Take a probe's energy from the report of a traced app, and a byte's from the
megabits a second that a speed test shows on the phone:

     dexwright energy calibrate --device device.json --probes-from report.json --uplink 20 --downlink 80 -o device.json

Without a run, the maker's figures give a rougher file, with no tails:

     adb pull /system/framework/framework-res.apk
     dexwright energy calibrate framework-res.apk -o device.json
`
