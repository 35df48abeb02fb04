package attribute

import (
	"cmp"
	"math"
	"slices"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/profile"
)

// A ledger has what each instruction did, and the fits that give that a cost.
type ledger struct {
	methods map[*profile.Method]*method
	table   *opcodeTable
	times   *timing
	// energy and layout are nil when time is the measure.
	energy *posterior
	layout *layout
}

// An entry is what one instruction did.
type entry struct {
	count float64
	// own is its seconds, and beyond those of its untimed call. doubt is the standard deviation of their sum.
	own, beyond, doubt float64
	// callee names that call.
	callee string
	site   *account
}

// A split is time that several untimed calls of a path share, in parts that are partly a guess.
type split struct {
	seconds float64
	calls   []untimed
}

// An account is what a site's timed calls took.
type account struct {
	*owner
	calls, seconds float64
	active, tail   *form
}

func newAccount(site *owner, costs *posterior) *account {
	return &account{owner: site, active: costs.newForm(), tail: costs.newForm()}
}

func (m *method) entry(index int) *entry {
	if m.entries == nil {
		m.entries = make([]entry, len(m.Instructions)+1)
	}
	if index == Rest {
		index = len(m.Instructions)
	}
	return &m.entries[index]
}

// post enters some runs of a path or a rest, which spent so many seconds beyond their instructions.
func (l *ledger) post(o *owner, runs, beyond float64) {
	m, doubt := o.method, o.doubt*runs
	if o.waits || o.switches {
		beyond = 0
	}
	for _, u := range o.untimed {
		if beyond > 0 {
			e := m.entry(u.index)
			e.beyond, e.doubt, e.callee = e.beyond+u.share*beyond, e.doubt+u.share*doubt, u.callee
		}
	}
	if beyond > 0 {
		if doubt = 0; len(o.untimed) > 1 {
			m.splits = append(m.splits, split{beyond, o.untimed})
		}
	}
	if o.kind == pathKind {
		model := l.times.modelled(o)
		for i := range o.indexes {
			e, share := m.entry(i), l.times.costs[l.table.column[m.Instructions[i].Op]]/model
			e.count, e.own, e.doubt = e.count+runs, e.own+share*o.own*runs, e.doubt+share*doubt
		}
	}
}

// costs returns the fit that is in the result's unit.
func (l *ledger) costs() *posterior { return cmp.Or(l.energy, l.times.posterior) }

// timeVariance returns the variance of some instructions' seconds that the opcodes' costs do not explain.
func (l *ledger) timeVariance(terms []Term) (variance float64) {
	doubts := map[*method]float64{}
	type place struct {
		*method
		index int
	}
	weights := map[place]float64{}
	var order []*method
	for _, term := range terms {
		m := l.methods[term.Method]
		if m == nil {
			continue
		}
		if _, seen := doubts[m]; !seen {
			order = append(order, m)
		}
		// The instructions of a method err together.
		e := m.entry(term.Index)
		if doubts[m] += term.Weight * e.doubt; e.beyond > 0 {
			weights[place{m, term.Index}] += term.Weight
		}
	}
	for _, m := range order {
		variance += square(doubts[m])
		for _, s := range m.splits {
			share := 0.0
			for _, u := range s.calls {
				share += u.share * weights[place{m, u.index}]
			}
			variance += square(s.seconds/2) * max(0, share*(1-share))
		}
	}
	return variance
}

// instructions returns what some instructions cost, without their timed calls.
func (l *ledger) instructions(terms []Term) *form {
	f := l.costs().newForm()
	var counts [256]float64
	var own, beyond float64
	for _, term := range terms {
		m := l.methods[term.Method]
		if m == nil {
			continue
		}
		e := m.entry(term.Index)
		if own, beyond = own+term.Weight*e.own, beyond+term.Weight*e.beyond; e.count > 0 {
			counts[m.Instructions[term.Index].Op] += term.Weight * e.count
		}
		if l.energy != nil && e.beyond > 0 {
			f.load[l.layout.untimedColumn(e.callee)] += term.Weight * e.beyond
		}
	}
	times := l.opcodes(&counts, l.times.posterior)
	// The times were measured. The opcodes' costs only say how far they may be out.
	times.fixed = own + beyond - dot(times.load, l.times.costs)
	times.variance += l.timeVariance(terms)
	if l.energy == nil {
		return times
	}
	f.load[l.layout.running] = own
	if watts := dot(f.load, l.energy.costs) / (own + beyond); watts > 0 {
		spent := l.times.estimate(times)
		f.variance = square(watts * (spent.High - spent.Value) / z95)
	}
	f.add(1, l.opcodes(&counts, l.energy))
	return f
}

// opcodes returns the cost of so many of each opcode.
func (l *ledger) opcodes(counts *[256]float64, costs *posterior) *form {
	f := costs.newForm()
	for op, count := range counts {
		if count == 0 {
			continue
		}
		column := l.table.column[op]
		// Opcodes that share a column do not cost the same.
		if f.load[column] += count; len(l.table.members[column]) > 1 {
			f.variance += square(opcodeSpread * count * costs.costs[column])
		}
	}
	return f
}

// Own returns what some instructions cost together, with their untimed calls out of the app, but not their timed ones.
func (r *Result) Own(terms []Term) Estimate {
	return r.ledger.costs().estimate(r.ledger.instructions(terms))
}

// Sum returns what some instructions cost together, with all the calls that they make out of the app and the tails of
// those. Intervals cannot be added, so ask for each line, method and class as a whole.
func (r *Result) Sum(terms []Term) Estimate {
	l := r.ledger
	f := l.instructions(terms)
	for _, term := range terms {
		if m := l.methods[term.Method]; m != nil && m.entry(term.Index).site != nil {
			site := m.entry(term.Index).site
			f.add(term.Weight, site.active)
			f.add(term.Weight, site.tail)
		}
	}
	return l.costs().estimate(f)
}

// Value is the value of one instruction's [Result.Sum], and much quicker.
func (r *Result) Value(of *profile.Method, index int) float64 {
	l := r.ledger
	m := l.methods[of]
	if m == nil {
		return 0
	}
	e := m.entry(index)
	value := e.own + e.beyond
	if l.energy != nil {
		watts := l.energy.costs
		if value = e.own*watts[l.layout.running] + e.beyond*watts[l.layout.untimedColumn(e.callee)]; e.count > 0 {
			value += e.count * l.energy.costs[l.table.column[m.Instructions[index].Op]]
		}
	}
	if e.site != nil {
		value += l.costs().value(e.site.active) + l.costs().value(e.site.tail)
	}
	return value
}

// close draws up the parts of a result that are the same for either measure.
func (r *Result) close(t *trace, sites []*account, device *phone.Model) {
	l := r.ledger
	for _, a := range sites {
		// Noise can put a measurement below zero.
		a.active.fixed = max(a.active.fixed, -dot(a.active.load, l.costs().costs))
		a.method.entry(a.index).site = a
	}
	var all []Term
	var counts [256]float64
	for _, of := range t.profile.Methods {
		m := t.methods[of]
		if m == nil || m.entries == nil {
			delete(l.methods, of)
			continue
		}
		r.Methods, all = append(r.Methods, of), append(all, Term{of, Rest, 1})
		for i, in := range m.Instructions {
			if count := m.entries[i].count; count > 0 {
				all, counts[in.Op] = append(all, Term{of, i, 1}), counts[in.Op]+count
			}
		}
	}
	r.Groups = l.table.groups(&counts, func(ops []dexfmt.Op) Estimate { return l.group(&counts, ops) })
	r.listAPIs(sites, device)
	slices.SortStableFunc(r.Outliers, func(a, b Outlier) int { return cmp.Compare(b.Excess.Value, a.Excess.Value) })

	totals, whole := &r.Totals, l.usage(sites)
	totals.Instructions, totals.API, totals.Tails = r.Own(all), whole.Active, whole.Tail
	totals.Unexplained = totals.Measured - totals.Waiting
	for _, part := range []Estimate{totals.Idle, totals.Probes, totals.Instructions, totals.API, totals.Tails, totals.Outliers} {
		totals.Unexplained -= part.Value
	}
}

// group returns what all runs of some opcodes cost by the model.
func (l *ledger) group(all *[256]float64, ops []dexfmt.Op) Estimate {
	var counts [256]float64
	for _, op := range ops {
		counts[op] = all[op]
	}
	times := l.opcodes(&counts, l.times.posterior)
	if l.energy == nil {
		return l.times.estimate(times)
	}
	f, spent := l.opcodes(&counts, l.energy), l.times.estimate(times)
	f.load[l.layout.running] = spent.Value
	f.variance += square(l.energy.costs[l.layout.running] * (spent.High - spent.Value) / z95)
	return l.energy.estimate(f)
}

func (l *ledger) usage(sites []*account) Usage {
	costs := l.costs()
	active, tail := costs.newForm(), costs.newForm()
	var u Usage
	calls := 0.0
	for _, a := range sites {
		calls, u.Seconds = calls+a.calls, u.Seconds+a.seconds
		active.add(1, a.active)
		tail.add(1, a.tail)
	}
	u.Calls, u.Active, u.Tail = uint64(math.Round(calls)), costs.estimate(active), costs.estimate(tail)
	active.add(1, tail)
	u.Total = costs.estimate(active)
	return u
}

func (r *Result) listAPIs(sites []*account, device *phone.Model) {
	byCallee := map[string][]*account{}
	for _, a := range sites {
		byCallee[a.callee] = append(byCallee[a.callee], a)
	}
	for callee, accounts := range byCallee {
		api := API{Callee: callee, Usage: r.ledger.usage(accounts)}
		if component := accounts[0].component; device != nil && component >= 0 {
			api.Component = device.Components[component].Name
		}
		for i, a := range accounts {
			api.Sites = append(api.Sites, Site{a.method.Method, a.index, r.ledger.usage(accounts[i : i+1])})
		}
		slices.SortStableFunc(api.Sites, func(a, b Site) int { return cmp.Compare(b.Total.Value, a.Total.Value) })
		r.APIs = append(r.APIs, api)
	}
	slices.SortFunc(r.APIs, func(a, b API) int {
		return cmp.Or(cmp.Compare(b.Total.Value, a.Total.Value), cmp.Compare(a.Callee, b.Callee))
	})
}
