package join

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/internal/energy/regress"
	"github.com/dexwright/dexwright/internal/vertical/sampled"
)

// Where the idle power comes from.
const (
	idleFitted  = "fit"
	idleDevice  = "device"
	idleUnknown = "unknown"
)

const (
	minWindows = 8
	// minSpread is how much the load must vary, in busy threads, for the idle power to show. Counting samples alone
	// gives less.
	minSpread = 0.1
	// layerSpread is by what share a layer's power is expected to differ from that of all, before the log is seen.
	layerSpread = 0.5
)

// A wattage is the power of the idle phone, and what one busy thread in each layer adds.
type wattage struct {
	idle     float64
	idleFrom string
	watts    [layers]float64
}

// fitWatts first fits one power for all layers, and then lets each depart from it as far as the log gives cause to.
func fitWatts(p *sampled.Profile, windows []*window, device *phone.Model) (*wattage, error) {
	var total window
	loads, lengths := make([]float64, len(windows)), make([]float64, len(windows))
	for i, w := range windows {
		loads[i], lengths[i] = floats.Sum(w.busy[:])/w.seconds, w.seconds
		total.seconds, total.joules = total.seconds+w.seconds, total.joules+w.joules
		floats.Add(total.busy[:], w.busy[:])
	}
	f := &wattage{idleFrom: idleUnknown}
	switch {
	case len(windows) >= minWindows && stat.PopStdDev(loads, lengths) >= minSpread:
		f.idleFrom = idleFitted
	case device != nil && device.IdleWatts > 0:
		f.idle, f.idleFrom = device.IdleWatts, idleDevice
	default:
		warnf(p, "the power log does not show the idle power, so the samples' energy includes it: let the app rest for a part of the recording")
	}
	busy := floats.Sum(total.busy[:])
	if len(windows) < minWindows || busy == 0 {
		warnf(p, "the power log has too few readings to tell the layers apart, so its energy is shared by time: sample for longer")
		if busy > 0 {
			floats.AddConst(max(total.joules-f.idle*total.seconds, 0)/busy, f.watts[:])
		}
		return f, nil
	}

	// Column 0 is the idle power's. Each layer has a last row that holds it to the common power.
	pooled, x := mat.NewDense(len(windows), 2, nil), mat.NewDense(len(windows)+layers, 1+layers, nil)
	y := make([]float64, len(windows)+layers)
	for i, w := range windows {
		if f.idleFrom == idleFitted {
			pooled.Set(i, 0, w.seconds)
			x.Set(i, 0, w.seconds)
		}
		pooled.Set(i, 1, floats.Sum(w.busy[:]))
		copy(x.RawRowView(i)[1:], w.busy[:])
		y[i] = w.joules - f.idle*w.seconds
	}
	common, err := regress.Solve(pooled, y[:len(windows)], regress.Options{NonNegative: true, SkipCovariance: true})
	if err != nil {
		return nil, fmt.Errorf("fitting the power: %w", err)
	}
	watts, fit := common.Coefficients[1], common
	// The second round weighs those rows against the noise that the first has left.
	for range 2 {
		pull := max(fit.Scale, 1e-6*math.Abs(total.joules)/float64(len(windows))) / max(layerSpread*watts, 1e-6)
		for layer := range layers {
			x.Set(len(windows)+layer, 1+layer, pull)
			y[len(windows)+layer] = pull * watts
		}
		if fit, err = regress.Solve(x, y, regress.Options{NonNegative: true, Lags: 2}); err != nil {
			return nil, fmt.Errorf("fitting the layers' power: %w", err)
		}
	}
	f.idle += fit.Coefficients[0]
	copy(f.watts[:], fit.Coefficients[1:])
	if mixed := mixedLayers(windows, &total); len(mixed) > 0 {
		warnf(p, "the power log is too slow to see %s alone, so that energy follows the time more than the power: use a faster meter", strings.Join(mixed, " or "))
	}
	return f, nil
}

// mixedLayers names the layers that have a fair share of the time, and about that same share in every window.
func mixedLayers(windows []*window, total *window) (names []string) {
	for layer, seconds := range total.busy {
		share := seconds / floats.Sum(total.busy[:])
		var variance float64
		for _, w := range windows {
			variance += math.Pow(w.busy[layer]-share*floats.Sum(w.busy[:]), 2) / w.seconds / floats.Sum(total.busy[:])
		}
		// Chance alone gives the share of a window of n samples a variance of share(1-share)/n.
		if share > 0.05 && share < 0.95 && variance < 2*share*(1-share)/samplesPerWindow {
			names = append(names, sampled.Layer(layer).String())
		}
	}
	return names
}
