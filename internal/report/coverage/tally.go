package coverage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dexwright/dexwright/internal/report/coverage/generated"
)

// A tally is what one probed method gives to one copy of a line. Code without a line has the number 0.
type tally struct {
	place Place
	Line
}

// An analysis works on one probed method at a time, and keeps its storage from one to the next.
type analysis struct {
	*builder
	body generated.Body
	// origins has the distinct origins of the method's instructions, and originOf the index of each one's.
	origins  []origin
	originOf []int32
	indexes  map[origin]int32
	outlined []outlinedInsn
}

// An outlinedInsn is an instruction that R8 has moved out of the method. It counts as often as the call in its place.
type outlinedInsn struct {
	call   int
	origin int32
}

func (a *analysis) run(c *Code) ([]tally, error) {
	a.locate(c)
	a.count(c)
	var err error
	if !a.options.Unfiltered {
		err = a.filter(c)
	}
	a.distrustLines(c)
	return a.tally(c), err
}

func (a *analysis) locate(c *Code) {
	a.origins, a.originOf, a.outlined = a.origins[:0], a.originOf[:0], a.outlined[:0]
	clear(a.indexes)
	var at int32
	for i, in := range c.Probed.Instructions {
		// A mapping may go by offsets where there are no lines.
		if i == 0 || in.Line != c.Probed.Instructions[i-1].Line || in.Line < 0 && a.options.Names != nil {
			at = a.indexOf(c.locate(i))
		}
		a.originOf = append(a.originOf, at)
		for _, o := range c.outlined(i) {
			a.outlined = append(a.outlined, outlinedInsn{i, a.indexOf(o)})
		}
	}
}

func (a *analysis) indexOf(o origin) int32 {
	at, seen := a.indexes[o]
	if !seen {
		at = int32(len(a.origins))
		a.indexes[o], a.origins = at, append(a.origins, o)
	}
	return at
}

func (a *analysis) count(c *Code) {
	m := c.Probed
	b := generated.Body{Lines: a.body.Lines[:0], Counts: a.body.Counts[:0], Ways: a.body.Ways[:0]}
	for i, in := range m.Instructions {
		o := &a.origins[a.originOf[i]]
		line := o.Line
		if line == 0 && o.made {
			line = firstFakeLine // The filters take a lack of lines for a sign.
		}
		b.Lines, b.Counts, b.Ways = append(b.Lines, line), append(b.Counts, in.Count), append(b.Ways, nil)
	}
	for _, e := range m.Edges {
		last := m.Blocks[e.From].End - 1
		if op := m.Instructions[last].Op; op.IsSwitch() || op.IsBranch() && op.Continues() {
			b.Ways[last] = addWay(b.Ways[last], generated.Way{To: m.Blocks[e.To].Start, Count: e.Count}, op.IsSwitch())
		}
	}
	a.body = b
}

// addWay makes one way of the cases of a switch that lead to the same code, the default included.
func addWay(ways []generated.Way, w generated.Way, merge bool) []generated.Way {
	if merge && len(ways) > 0 && ways[0].To == w.To {
		ways[0].Count += w.Count
		return ways
	}
	return append(ways, w)
}

// filter sets the reasons of the instructions that do not count.
func (a *analysis) filter(c *Code) error {
	b := &a.body
	class, definition := c.Probed.Definition()
	whole := generated.ByName(c.Original.Member)
	var err error
	if class != nil {
		b.Method = &generated.Method{Member: c.Original.Member, Owner: class, Definition: definition, Kotlin: c.class.kotlin, Stripped: a.stripped}
		// What was inlined into a generated method still counts, where it was written.
		if whole = generated.Whole(b.Method); whole == generated.None || slices.ContainsFunc(a.origins, func(o origin) bool { return o.Inlined }) {
			if b.Code, err = c.Probed.Code(); err == nil {
				whole = cmp.Or(whole, b.Filter())
			}
		}
	}
	for n := range a.origins {
		if o := &a.origins[n]; o.isKotlin() && a.pastTheEnd(o.Place) {
			o.made = true
		}
	}
	a.outlined = slices.DeleteFunc(a.outlined, func(in outlinedInsn) bool { return a.reason(whole, in.call, in.origin) != generated.None })
	for i, n := range a.originOf {
		reason := a.reason(whole, i, n)
		if reason != generated.None && c.reasons == nil {
			c.reasons = make([]generated.Reason, len(a.originOf))
		}
		if c.reasons != nil {
			c.reasons[i] = reason
		}
	}
	return err
}

// reason returns why the code that instruction i has from an origin does not count.
func (a *analysis) reason(whole generated.Reason, i int, origin int32) (reason generated.Reason) {
	if !a.origins[origin].Inlined {
		reason = whole
	}
	if a.body.Reasons != nil {
		reason = cmp.Or(reason, a.body.Reasons[i])
	}
	if a.origins[origin].made {
		reason = cmp.Or(reason, generated.NoSource)
	}
	return reason
}

func (p Place) isKotlin() bool { return strings.HasSuffix(p.File, ".kt") }

func (r *Report) pastTheEnd(p Place) bool {
	source := r.Source(p)
	return source != nil && p.Line > len(source.Lines)
}

// tally sums by origin the instructions that count.
func (a *analysis) tally(c *Code) []tally {
	tallies := make([]tally, len(a.origins))
	for i, n := range a.originOf {
		if c.reasons != nil && c.reasons[i] != generated.None {
			continue
		}
		line := &tallies[n].Line
		line.addInstruction(min(a.body.Counts[i], a.limit))
		if ways, decision := a.body.Ways[i], line.decisions(); len(ways) > 1 {
			for _, w := range ways {
				line.Branches = append(line.Branches, Branch{decision, min(w.Count, a.limit)})
			}
		}
	}
	for _, in := range a.outlined {
		tallies[in.origin].addInstruction(min(a.body.Counts[in.call], a.limit))
	}
	for _, reach := range c.Probed.Tests {
		test, _ := slices.BinarySearch(a.Tests, reach.Test)
		for _, span := range reach.Spans {
			for i := span.Start; i < span.End; i++ {
				a.reached(c, tallies, i, int32(test))
			}
		}
	}
	for n := range tallies {
		tallies[n].place, tallies[n].Number = a.origins[n].Place, a.origins[n].Line
	}
	return slices.DeleteFunc(tallies, func(t tally) bool { return t.Instructions.Total() == 0 })
}

func (a *analysis) reached(c *Code, tallies []tally, i int, test int32) {
	for twin, copied := a.body.Twins[i]; copied; twin, copied = a.body.Twins[i] {
		i = twin
	}
	if c.Generated(i) == "" {
		tallies[a.originOf[i]].addTest(test)
	}
	for _, in := range a.outlined {
		if in.call == i {
			tallies[in.origin].addTest(test)
		}
	}
}

func (l *Line) addInstruction(count uint64) {
	l.Count = max(l.Count, count)
	l.Instructions.count(count > 0)
}

// addTest takes tests in rising order.
func (l *Line) addTest(test int32) {
	if len(l.Tests) == 0 || l.Tests[len(l.Tests)-1] != test {
		l.Tests = append(l.Tests, test)
	}
}
