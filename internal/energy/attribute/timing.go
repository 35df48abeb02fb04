package attribute

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// A timing is what each opcode and each event takes, in seconds. Its last column is that of events.
type timing struct {
	*posterior
	problem *problem
}

func (t *timing) probeColumn() int { return len(t.costs) - 1 }

func (t *timing) probe() float64 { return t.costs[t.probeColumn()] }

const (
	// maxTimedPaths bounds the rows. The paths that ran most are taken.
	maxTimedPaths = 2000
	// pathSpread is how far a path's mean time may lie from the model's, as a share, however often it runs: caches and the
	// processor's speed differ from one to the next.
	pathSpread = 0.03
	// coldRuns is the number of runs at which a mean is in doubt by as much as itself.
	coldRuns = 10
	// usualProbe, in seconds, is the guess at an event's time when no path shows it.
	usualProbe = 5e-7
	// timingEffort is in operations.
	timingEffort = 3e6
)

// guessProbe returns what is known of an event's time from the quickest owner alone, which is little but its events.
func (t *trace) guessProbe() column {
	probe, least := column{guess: usualProbe, spread: 0.5}, math.Inf(1)
	for _, o := range t.owners {
		if o.runs < enoughRuns || o.nanos == 0 {
			continue
		}
		events := o.eventsPerRun()
		plain := o.kind == pathKind && len(o.untimed) == 0
		if most := (o.mean() + o.meanDoubt()) / events; most < least && (plain || o.mean() < usualProbe*events) {
			// So much of it may be its instructions.
			share := float64(o.instructions) / o.size() / 2
			least, probe = most, column{guess: (1 - share/2) * o.mean() / events, spread: math.Hypot(share/2, o.meanDoubt()/o.mean()/5)}
		}
	}
	return probe
}

// timingProblem has a row for each path whose time is that of its instructions and events alone.
func (t *trace) timingProblem(table *opcodeTable) *problem {
	probe := t.guessProbe()
	var paths []*owner
	for o := range t.each(pathKind) {
		cheap := o.mean() < 1.5*probe.guess*o.eventsPerRun()
		if o.nanos > 0 && !o.switches && !o.waits && (len(o.untimed) == 0 || cheap) {
			paths = append(paths, o)
		}
	}
	slices.SortStableFunc(paths, func(a, b *owner) int { return cmp.Compare(b.runs, a.runs) })
	paths = paths[:min(len(paths), maxTimedPaths)]

	p := &problem{columns: append(table.columns(probe.guess/eventInstructions/4), probe)}
	p.x = mat.NewDense(max(len(paths), 1), len(p.columns), nil)
	for i, o := range paths {
		runs, row := float64(o.runs), p.x.RawRowView(i)
		for _, l := range o.opcodes {
			row[l.column] = l.amount * runs
		}
		row[len(row)-1] = float64(o.events)
		p.y, p.sizes = append(p.y, seconds(o.nanos)), append(p.sizes, runs)
		p.weights = append(p.weights, 1/square(runs*o.meanDoubt()))
	}
	return p
}

// meanDoubt returns the standard deviation of a mean run about its model. A path that seldom runs finds the caches
// cold, and so do its probes.
func (o *owner) meanDoubt() float64 {
	return o.mean() * math.Sqrt(pathSpread*pathSpread+coldRuns/float64(o.runs))
}

// fitTimes fits what opcodes and events take, and then sets each owner's time without the probes.
func (t *trace) fitTimes(table *opcodeTable) (*timing, error) {
	p := t.timingProblem(table)
	if p.robust(len(p.columns)) {
		fit, err := p.solve(true)
		if err != nil {
			return nil, err
		}
		for i, w := range fit.Robustness {
			p.weights[i] *= w
		}
	}
	costs, err := newPosterior(newEvidence(p.x, p.y, p.weights), p.columns, upTo(len(p.columns)), timingEffort)
	if err != nil {
		return nil, err
	}
	times := &timing{costs, p}
	for _, o := range t.owners {
		if o.runs > 0 {
			times.deduct(o)
		}
	}
	t.splitUntimed()
	return times, nil
}

// modelled returns what a path's instructions take by their opcodes.
func (t *timing) modelled(o *owner) (sum float64) {
	for _, l := range o.opcodes {
		sum += l.amount * t.costs[l.column]
	}
	return sum
}

// deduct takes the probes out of an owner's time. A short path is mostly probe, and what is left after subtracting
// them is mostly noise, so it is drawn toward the model by as much as it is in doubt.
func (t *timing) deduct(o *owner) {
	probes := t.probe() * o.eventsPerRun()
	left, noise := o.mean()-probes, pathSpread*probes
	if o.kind != pathKind {
		o.beyond, o.doubt = max(left, 0), noise
		return
	}
	model := t.modelled(o)
	// leeway is how far the truth may well lie from the model.
	leeway := 0.5 * max(model, left-2*noise)
	if len(o.untimed) > 0 {
		leeway = max(leeway, 0.5*t.probe())
	}
	noise = math.Hypot(noise, probes*math.Sqrt(coldRuns/float64(o.runs)))
	trust := square(leeway) / (square(leeway) + square(noise))
	o.own, o.doubt = model+trust*(max(left, 0)-model), noise*math.Sqrt(trust)
	if len(o.untimed) > 0 && o.own > model {
		o.own, o.beyond = model, o.own-model
	}
}

// attributeTime completes a result in which time is the measure.
func (r *Result) attributeTime(t *trace, stalls []stall, origin int64) (err error) {
	l, totals := r.ledger, &r.Totals
	var events float64
	var sites []*account
	for _, o := range t.owners {
		if o.runs == 0 {
			continue
		}
		runs := float64(o.runs)
		totals.Measured, events = totals.Measured+seconds(o.nanos), events+float64(o.events)
		switch {
		case o.kind == siteKind:
			a := newAccount(o, l.times.posterior)
			a.calls, a.seconds = runs, seconds(o.nanos)
			a.active.fixed, a.active.load[l.times.probeColumn()] = a.seconds, -float64(o.events)
			a.active.variance = square(o.doubt * runs)
			sites = append(sites, a)
		case o.waits:
			totals.Waiting += o.beyond * runs
			fallthrough
		default:
			l.post(o, runs, o.beyond*runs)
		}
	}
	all := l.times.newForm()
	for _, s := range stalls {
		excess := l.times.newForm()
		excess.fixed, excess.variance = seconds(s.excess), square(s.doubt/1e9)+square(s.owner.doubt)
		outlier := s.outlier(origin)
		outlier.Excess = l.times.estimate(excess)
		r.Outliers = append(r.Outliers, outlier)
		all.add(1, excess)
	}
	totals.Measured += all.fixed
	totals.Outliers, totals.Probes = l.times.estimate(all), l.times.of(l.times.probeColumn(), events)
	r.close(t, sites, nil)
	r.Fit, err = l.times.problem.quality(l.times.costs, 0)
	r.ProbeCost, r.Fit.Coverage = l.times.of(l.times.probeColumn(), 1), 1
	return err
}
