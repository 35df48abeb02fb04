package powersim

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"regexp"

	"github.com/dexwright/dexwright/dexfmt"
)

// The simulated phone, in SI units. At the speed of artrun, a core that runs probed code draws about 1.5 W.
const (
	idleWatts   = 0.06
	probeJoules = 375e-9

	// The radio stays awake after a call, until the tail ends or the next call begins.
	radioAPI    = "android.system.Os#poll"
	radioCallee = "Landroid/system/Os;->poll("
	radioWatts  = 0.8
	tailWatts   = 0.4
	tailSeconds = 0.12

	// collector is the method of Phases.java whose time is a collection's.
	collector      = "LPhases;->collect()V"
	collectorWatts = 1.8

	// Other processes wake at random, for a time that is exponentially distributed. The trace does not show them.
	burstsPerSecond = 0.2
	burstSeconds    = 0.002
	burstWatts      = 1.5

	// An opcode's cost is its family's, times a log-normal factor of this deviation.
	opcodeSpread = 0.15
)

// timedAPIs are the calls that the traces time, with what each draws while it is not calling back.
var timedAPIs = []struct {
	pattern, callee string
	watts           float64
}{
	{radioAPI, radioCallee, radioWatts},
	{"java.util.Arrays#sort", "Ljava/util/Arrays;->sort(", 1.9},
	{"java.util.zip.Adler32#update", "Ljava/util/zip/Adler32;->update(", 1.3},
	{"java.util.Collections#sort", "Ljava/util/Collections;->sort(", 1.6},
	{"java.io.StringWriter#toString", "Ljava/io/StringWriter;->toString(", 1.4},
	{"java.lang.Double#parseDouble", "Ljava/lang/Double;->parseDouble(", 1.7},
	{"java.lang.Double#toString", "Ljava/lang/Double;->toString(", 1.7},
	{"java.lang.Thread#sleep", "Ljava/lang/Thread;->sleep(", 0},
	{"java.lang.Thread#join", "Ljava/lang/Thread;->join(", 0},
}

// families gives the nanojoules of the opcodes whose names match. The first match holds.
var families = []struct {
	names      *regexp.Regexp
	nanojoules float64
}{
	{regexp.MustCompile(`^(new-|filled-new|throw)`), 75},
	{regexp.MustCompile(`^(invoke|monitor)`), 24},
	{regexp.MustCompile(`^(div|rem)-`), 18},
	{regexp.MustCompile(`^(s(get|put)|check-cast|instance-of|const-(string|class)|fill-array)`), 10},
	{regexp.MustCompile(`^([ai](get|put)|return|packed-switch|sparse-switch)`), 8},
	{regexp.MustCompile(`^mul-|float|double`), 6},
	{regexp.MustCompile(`^(if-|goto|array-length)|long`), 4.5},
	{regexp.MustCompile(`^(nop|move|const)`), 2.5},
	{regexp.MustCompile(``), 3.5},
}

// opcodeCosts returns the joules of each opcode on one phone.
func opcodeCosts(random *rand.Rand) (costs [256]float64) {
	for op := range costs {
		for _, f := range families {
			if f.names.MatchString(dexfmt.Op(op).String()) {
				costs[op] = f.nanojoules * 1e-9 * math.Exp(opcodeSpread*random.NormFloat64())
				break
			}
		}
	}
	return costs
}

// writeDevice writes the device file. It always has the radio's tail, which the paper too takes as given. A calibrated
// one has the probes' cost as well. The estimator is told nothing else: not the idle power, and no call's or opcode's.
func writeDevice(path string, calibrated bool) error {
	cpu := ""
	if calibrated {
		cpu = fmt.Sprintf(`"cpu": {"probe_joules": %g}, `, probeJoules)
	}
	return os.WriteFile(path, fmt.Appendf(nil,
		`{"version": 1, "name": "simulated", %s"components": [{"name": "radio", "apis": [%q], "tail_watts": %g, "tail_seconds": %g}]}`+"\n",
		cpu, radioAPI, tailWatts, tailSeconds), 0o644)
}
