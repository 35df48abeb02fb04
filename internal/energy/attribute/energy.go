package attribute

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/dexwright/dexwright/internal/energy/align"
	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/internal/energy/regress"
	"github.com/dexwright/dexwright/internal/words"
)

const (
	// fewestWindows is the least that a fit can be judged by.
	fewestWindows = 8
	// energyEffort is in operations.
	energyEffort = 12e6
	// bisquareLoss allows for what the bisquare's weights hide of normal noise, and for its lower efficiency.
	bisquareLoss = 1.2
)

// A metering is a trace and a log, fitted.
type metering struct {
	*design
	*posterior
	log   *power.Log
	toLog clock
	fit   Fit
	// robust says that there were windows enough to find outliers.
	robust bool
	// residuals and variances are by window. odd marks the windows that lie too far above the fit to have any weight.
	// The variance of the timed calls' own power is kept apart.
	residuals, variances, callVariances []float64
	odd                                 []bool
}

// attributeEnergy completes a result in which a log is the measure.
func (r *Result) attributeEnergy(t *trace, stalls []stall, log *power.Log, o Options) (err error) {
	device := o.Device
	if device == nil {
		device = &phone.Model{}
	}
	if log.MeanWatts() <= 0 {
		return errors.New("the log's mean power is not above zero: record with the phone unplugged, and check the sign of its current")
	}
	tails, wakes := findTails(t.calls, device.Components)
	l := newLayout(t, r.ledger.table, r.ledger.times, device, log.MeanWatts())
	if r.Alignment, err = align.Find(log, r.Start, t.profile.Processes, t.activity(log, r.Start, tails), align.Options{Offset: o.Offset}); err != nil {
		return err
	}
	around := margin
	if device.IdleWatts > 0 {
		around = 0
	}
	m := &metering{log: log, toLog: r.Alignment.LogTime}
	windows := t.cutWindows(log, m.toLog, t.spans(tails), around)
	if n := countInside(windows); n < fewestWindows {
		return fmt.Errorf("the log and the recording overlap for %s of %.3g ms, and a fit needs %d: record for longer, or check --offset",
			words.Count(n, "window"), 1e3*max(log.Period(), quietWindow), fewestWindows)
	}
	m.design = newDesign(t, l, windows, tails, wakes)
	if err := m.solve(); err != nil {
		return err
	}
	r.ledger.energy, r.ledger.layout = m.posterior, l
	r.shareOut(t, m, stalls, device)
	r.judgeEnergy(m, device)
	return nil
}

func countInside(windows []window) (n int) {
	for _, w := range windows {
		if w.inside {
			n++
		}
	}
	return n
}

// solve finds the outliers and the noise by robust regression, and then the costs from the rows as weighted.
func (m *metering) solve() error {
	n := len(m.windows)
	p := &problem{columns: m.columns, x: m.x, y: make([]float64, n), sizes: make([]float64, n), weights: make([]float64, n)}
	for i, w := range m.windows {
		if p.y[i], p.sizes[i] = w.joules, w.seconds; !m.lost[i] {
			p.weights[i] = 1 / w.seconds
		}
	}
	if floats.Count(func(w float64) bool { return w > 0 }, p.weights) < fewestWindows {
		return errors.New("events were dropped throughout the time that the log covers: probe less of the app, with --include or --app-only")
	}
	fit, err := m.screen(p)
	if err != nil {
		return err
	}
	m.odd = make([]bool, n)
	for i, w := range fit.Robustness {
		// A long call that draws more than usual does so in all its windows, which are then worth one.
		m.callVariances[i] *= max(1, m.reach[i]/p.sizes[i])
		if m.odd[i] = w == 0 && fit.Residuals[i] > 0; p.weights[i] > 0 {
			p.weights[i] = w / (m.variances[i] + m.callVariances[i])
		}
	}
	e := m.weigh(p, fit)
	kept, err := m.choose(e)
	if err != nil {
		return err
	}
	if m.posterior, err = newPosterior(e, m.columns, kept, energyEffort); err != nil {
		return err
	}
	m.residuals = floats.SubTo(make([]float64, n), p.y, p.predict(m.costs))

	// The windows round the trace are easy to predict, and would flatter the fit.
	for i, w := range m.windows {
		if !w.inside {
			p.weights[i] = 0
		}
	}
	m.fit, err = p.quality(m.costs, m.costs[m.idle])
	return err
}

// weigh returns what the windows are worth, given that their noise is correlated.
func (m *metering) weigh(p *problem, fit *regress.Fit) evidence {
	times := make([]float64, len(m.windows))
	for i, w := range m.windows {
		times[i] = m.log.Times[w.first] + w.seconds/2
	}
	slow := findWander(p, times, fit.Residuals)
	white := slow.whiten(p, times)
	worth := persistence(floats.SubTo(make([]float64, len(times)), white.y, white.predict(fit.Coefficients)), white.weights)
	for i, w := range m.windows {
		m.variances[i] = worth*m.variances[i] + slow.variance*square(slow.exposure[i])*max(1, min(m.reach[i], 2*slow.memory)/w.seconds)
	}
	e := newEvidence(white.x, white.y, white.weights)
	e.discount(worth, bisquareLoss)
	return e
}

// screen weighs the windows by their noise, and returns a fit that gives outliers no weight.
func (m *metering) screen(p *problem) (*regress.Fit, error) {
	// A robust fit needs to know the noise first, or it would reject every busy window of a quiet log.
	fit, err := p.solve(false)
	// The first round only shows the noise, and the second the rows' weights, so neither has to be exact.
	for _, tolerance := range []float64{0.1, 0.01} {
		if err == nil {
			err = m.noise(p, fit.Residuals)
		}
		if err != nil {
			break
		}
		for i, v := range m.variances {
			if p.weights[i] > 0 {
				p.weights[i] = 1 / (v + m.callVariances[i])
			}
		}
		// The costs that a non-negative fit holds at zero take no freedom from it.
		m.robust = p.robust(floats.Count(func(cost float64) bool { return cost > 0 }, fit.Coefficients))
		fit, err = regress.Solve(p.x, p.y, regress.Options{
			Robust: m.robust, NonNegative: true, Weights: p.weights, Tolerance: tolerance, SkipCovariance: true,
		})
	}
	return fit, err
}

// shareOut gives out the energy of the windows.
func (r *Result) shareOut(t *trace, m *metering, stalls []stall, device *phone.Model) {
	l := r.ledger
	var own, covered, whole float64
	for _, o := range t.owners[lostID+1:] {
		did := m.covered[o.id]
		if covered, whole = covered+did.seconds, whole+seconds(o.nanos); o.kind != siteKind && did.runs > 0 {
			l.post(o, did.runs, did.beyond)
			own += did.runs * o.own
		}
	}
	for _, s := range stalls {
		whole += seconds(s.excess)
	}
	sites := m.measureCalls(t)

	probes, lengths := m.newForm(), []float64(nil)
	for i, w := range m.windows {
		if w.inside {
			r.Totals.Measured, lengths = r.Totals.Measured+w.joules, append(lengths, w.seconds)
			probes.load[m.events] += m.x.At(i, m.events)
			probes.load[m.running] += m.x.At(i, m.running)
		}
	}
	// Whatever ran and was not an instruction was a probe.
	probes.load[m.running] = max(0, probes.load[m.running]-own)
	r.Fit = m.fit
	r.Fit.Seconds, r.Fit.WindowSeconds = floats.Sum(lengths), regress.Median(lengths)
	r.Fit.Coverage = math.Min(1, (covered+1e-9)/(whole+1e-9))
	r.IdleWatts, r.Totals.Idle, r.Totals.Probes = m.of(m.idle, 1), m.of(m.idle, r.Fit.Seconds), m.estimate(probes)
	r.ProbeCost = r.Totals.Probes.times(1 / max(probes.load[m.events], 1))
	r.Outliers, r.Totals.Outliers = m.outliers(t, stalls, r.Start)
	r.Curve = m.curve()
	r.close(t, sites, device)
}

// measureCalls gives each site what its columns cost, and its share of what the windows hold beyond the model. So a call
// that fills its windows gets what was measured in them, less the idle power, the tails and the other threads' work.
func (m *metering) measureCalls(t *trace) []*account {
	var sites []*account
	accounts := map[*owner]*account{}
	for o := range t.each(siteKind) {
		did := m.covered[o.id]
		if did.runs == 0 && did.tail == 0 {
			continue
		}
		a := newAccount(o, m.posterior)
		a.calls, a.seconds = did.runs, did.seconds
		a.active.load[columnOf(m.timed, o.callee)], a.active.load[columnOf(m.calls, o.callee)] = did.seconds, did.runs
		if did.tail > 0 {
			a.tail.load[m.tails[o.component]] = did.tail
		}
		if did.wakes > 0 {
			a.active.load[m.wakes[o.component]] = did.wakes
		}
		sites, accounts[o] = append(sites, a), a
	}
	for _, v := range m.visits {
		if a := accounts[v.site]; a != nil && !m.lost[v.window] && !m.isOutlier(v.window) {
			m.addResidual(a.active, v.window, m.share(v.window, v.seconds))
			// What its share does not measure of the call's own variation is error.
			unseen := 1 - m.share(v.window, m.calling[v.window])
			a.active.variance += square(unseen) * m.callVariances[v.window] * v.seconds / max(m.calling[v.window], 1e-12)
		}
	}
	return sites
}

// addResidual adds a share of what a window holds beyond the model.
func (m *metering) addResidual(f *form, w int, share float64) {
	f.fixed, f.variance = f.fixed+share*m.windows[w].joules, f.variance+share*share*m.variances[w]
	floats.AddScaled(f.load, -share, m.x.RawRowView(w))
}

// curvePoints is about how many points a curve has.
const curvePoints = 1000

func (m *metering) curve() []Point {
	total := 0.0
	for _, w := range m.windows {
		total += w.seconds
	}
	var points []Point
	for i, w := range m.windows {
		if i == 0 || m.windows[i-1].last != w.first || points[len(points)-1].Seconds >= total/curvePoints {
			points = append(points, Point{Time: m.log.Times[w.first]})
		}
		p := &points[len(points)-1]
		p.Seconds, p.Measured, p.Modelled = p.Seconds+w.seconds, p.Measured+w.joules, p.Modelled+w.joules-m.residuals[i]
	}
	for i := range points {
		points[i].Measured /= points[i].Seconds
		points[i].Modelled /= points[i].Seconds
	}
	return points
}
