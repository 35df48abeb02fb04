package attribute

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dexwright/dexwright/internal/energy/phone"
)

// The callees that take the most time get columns to themselves.
const (
	maxTimedColumns   = 16
	maxUntimedColumns = 8
)

// A layout says what each column of the energy's regression is. Those of the opcodes come first.
type layout struct {
	columns []column
	// idle is in seconds of the log. running and stalls are in seconds of threads, outside any call.
	idle, events, running, stalls int
	// timed has the column of each callee's seconds, and calls that of its count. untimed is like timed. The callees
	// that are not named share the column of "".
	timed, calls, untimed map[string]int
	// tails and wakes are by component, and -1 where the device file gives no figure.
	tails, wakes []int
}

func (l *layout) add(guess, spread float64) int {
	l.columns = append(l.columns, column{guess: guess, spread: spread})
	return len(l.columns) - 1
}

// addKnown adds a column for which the device file may have a figure.
func (l *layout) addKnown(figure, spread, guess float64) int {
	if figure > 0 {
		return l.add(figure, spread)
	}
	return l.add(guess, vague)
}

// newLayout takes its guesses from the log's mean power, where the device file has none.
func newLayout(t *trace, table *opcodeTable, times *timing, device *phone.Model, watts float64) *layout {
	active := cmp.Or(device.CPU.ActiveWatts, watts/2)
	l := &layout{timed: map[string]int{}, calls: map[string]int{}, untimed: map[string]int{}}
	event := cmp.Or(device.CPU.ProbeJoules, active*times.probe())
	l.columns = table.columns(event / eventInstructions / 2)
	l.idle, l.events = l.addKnown(device.IdleWatts, known, watts/2), l.addKnown(device.CPU.ProbeJoules, max(exact, device.CPU.ProbeSpread()), event)
	l.running, l.stalls = l.add(active, vague), l.add(active, vague)

	timed, untimed, guesses := map[string]float64{}, map[string]float64{}, map[string]float64{}
	used := make([]bool, len(device.Components))
	for _, o := range t.owners {
		if o.kind == siteKind {
			if timed[o.callee] += seconds(o.nanos); o.component >= 0 {
				used[o.component], guesses[o.callee] = true, device.Components[o.component].ActiveWatts
			}
		}
		for _, u := range o.untimed {
			if o.beyond > 0 && !o.waits && !o.switches {
				untimed[u.callee] += u.share * o.beyond * float64(o.runs)
			}
		}
	}
	for _, callee := range greatest(timed, maxTimedColumns) {
		l.timed[callee], l.calls[callee] = l.add(cmp.Or(guesses[callee], active), vague), l.add(100*event, 2*vague)
	}
	for _, callee := range greatest(untimed, maxUntimedColumns) {
		l.untimed[callee] = l.add(active, vague)
	}
	for i, c := range device.Components {
		tail, wake := -1, -1
		if used[i] && c.TailSeconds > 0 {
			tail = l.addKnown(c.TailWatts, known, active)
		}
		if used[i] && c.ConnectionJoules > 0 {
			wake = l.add(c.ConnectionJoules, known)
		}
		l.tails, l.wakes = append(l.tails, tail), append(l.wakes, wake)
	}
	return l
}

// greatest returns the names of at most so many of the greatest amounts, and then "" if that leaves any out.
func greatest(amounts map[string]float64, most int) []string {
	names := slices.SortedFunc(maps.Keys(amounts), func(a, b string) int {
		return cmp.Or(cmp.Compare(amounts[b], amounts[a]), cmp.Compare(a, b))
	})
	if len(names) > most {
		names = append(names[:most], "")
	}
	return names
}

func columnOf(columns map[string]int, callee string) int {
	if column, named := columns[callee]; named {
		return column
	}
	return columns[""]
}

func (l *layout) untimedColumn(callee string) int { return columnOf(l.untimed, callee) }

// choose returns the columns to fit. Running time and the number of calls nearly repeat other columns, and stalls and
// untimed calls may draw nothing, so each of those stays only if the data show that it costs something.
func (l *layout) choose(e evidence) ([]int, error) {
	kept := slices.DeleteFunc(upTo(len(l.columns)), func(j int) bool { return j > l.idle && e.gram.At(j, j) == 0 })
	if err := l.overrule(e, kept); err != nil {
		return nil, err
	}
	dropUnsure := func(optional []int) error {
		doubts, err := newChain(e.of(kept), pick(l.columns, kept)).doubts()
		if err != nil {
			return err
		}
		const unsure = 0.3 // over three standard deviations from nothing
		all := kept
		kept = nil
		for i, j := range all {
			if doubts[i] < unsure || !slices.Contains(optional, j) {
				kept = append(kept, j)
			}
		}
		return nil
	}
	if err := dropUnsure(append(slices.Collect(maps.Values(l.calls)), l.running)); err != nil {
		return nil, err
	}
	optional := []int{l.stalls}
	// If time draws power in the app, it does so in the platform too.
	if !slices.Contains(kept, l.running) && l.idle > 0 {
		optional = slices.AppendSeq(optional, maps.Values(l.untimed))
	}
	return kept, dropUnsure(optional)
}

// overrule forgets the figures of the device file that the log contradicts, such as an idle power with the screen off.
func (l *layout) overrule(e evidence, kept []int) error {
	open := pick(l.columns, kept)
	if !slices.ContainsFunc(open, func(c column) bool { return c.spread == known }) {
		return nil
	}
	for i := range open {
		if open[i].spread == known {
			open[i].spread = vague
		}
	}
	c := newChain(e.of(kept), open)
	doubts, err := c.doubts()
	for i := range doubts {
		figure := &l.columns[kept[i]]
		if figure.spread == known && math.Abs(c.costs[i]-figure.guess) > 3*math.Hypot(doubts[i]*c.costs[i], known*figure.guess) {
			figure.spread = vague
		}
	}
	return err
}
