package attribute

import (
	"sort"

	"gonum.org/v1/gonum/mat"
)

// A design is what went on in each window.
type design struct {
	*layout
	windows []window
	x       *mat.Dense
	// busy has each window's seconds of threads that did not wait, and calling those in timed calls.
	busy, calling []float64
	// reach has the seconds of the longest such call.
	reach []float64
	// lost says that a thread dropped events in the window.
	lost []bool
	// covered has what each owner did in all the windows, by id.
	covered []covered
	// visits has the time that each site spent in each window.
	visits []visit
}

// A tally is what an owner did in some time.
type tally struct {
	runs              float64
	events            int64
	nanos, stallNanos int64
}

type covered struct {
	runs, seconds, beyond float64
	// tail and wakes are a site's: seconds, and a count.
	tail, wakes float64
}

type visit struct {
	site    *owner
	window  int
	seconds float64
}

func newDesign(t *trace, l *layout, windows []window, tails, wakes []call) *design {
	n := len(windows)
	d := &design{
		layout: l, windows: windows, x: mat.NewDense(n, len(l.columns), nil),
		busy: make([]float64, n), calling: make([]float64, n), reach: make([]float64, n),
		lost: make([]bool, n), covered: make([]covered, len(t.owners)),
	}
	for w := range windows {
		d.x.Set(w, l.idle, windows[w].seconds)
	}
	did := &tallies{byOwner: make([]tally, len(t.owners))}
	for _, tape := range t.tapes {
		d.play(tape, t.owners, did)
	}
	for _, c := range t.calls {
		for w := range overlaps(windows, c.start, c.end) {
			if !c.site.waits {
				d.reach[w] = max(d.reach[w], seconds(c.end-c.start))
			}
		}
	}
	for _, tail := range tails {
		for w, shared := range overlaps(windows, tail.start, tail.end) {
			d.x.RawRowView(w)[l.tails[tail.site.component]] += shared
			d.covered[tail.site.id].tail += shared
		}
	}
	for _, wake := range wakes {
		if column := l.wakes[wake.site.component]; column >= 0 {
			for w, shared := range overlaps(windows, wake.start, wake.end+1) {
				share := shared / seconds(wake.end+1-wake.start)
				d.x.RawRowView(w)[column] += share
				d.covered[wake.site.id].wakes += share
			}
		}
	}
	return d
}

// play goes through a tape window by window. A segment that straddles two is shared by time (the paper's equation 1).
func (d *design) play(t *tape, owners []*owner, did *tallies) {
	i, begin := 1, t.start()
	for w := sort.Search(len(d.windows), func(w int) bool { return d.windows[w].to > begin }); w < len(d.windows) && i < t.length; w++ {
		from, to := d.windows[w].from, d.windows[w].to
		for ; i < t.length; i++ {
			if begin >= from {
				n, end := did.addWhole(t.from(i), begin, to)
				if i, begin = i+n, end; i == t.length {
					break
				}
			}
			s := t.at(i)
			if inside := min(s.end, to) - max(begin, from); inside > 0 || inside == 0 && s.end == begin {
				did.addPart(s, inside, s.end-begin, s.end <= to)
			}
			if s.end > to {
				break
			}
			begin = s.end
		}
		for _, id := range did.touched {
			d.enter(w, owners[id], did.byOwner[id])
			did.byOwner[id] = tally{}
		}
		did.touched = did.touched[:0]
	}
}

// tallies are what one thread did in one window.
type tallies struct {
	byOwner []tally
	// touched has the ids of those that are not zero.
	touched []uint32
}

// addWhole adds the segments that end by some time. It returns how many those are, and when the last ends.
func (t *tallies) addWhole(segments []segment, begin, to int64) (int, int64) {
	for i, s := range segments {
		if s.end > to || s.end < begin {
			return i, begin
		}
		id := s.owner &^ stalled
		sum := &t.byOwner[id]
		if sum.events == 0 {
			t.touched = append(t.touched, id)
		}
		sum.runs, sum.events = sum.runs+float64(s.share), sum.events+1
		if s.owner == id {
			sum.nanos += s.end - begin
		} else {
			sum.stallNanos += s.end - begin
		}
		begin = s.end
	}
	return len(segments), begin
}

// addPart adds so many of a segment's nanoseconds, and its event if it ends with them.
func (t *tallies) addPart(s *segment, inside, length int64, ends bool) {
	id := s.owner &^ stalled
	sum := &t.byOwner[id]
	if *sum == (tally{}) {
		t.touched = append(t.touched, id)
	}
	if share := float64(s.share); inside == length {
		sum.runs += share
	} else {
		sum.runs += share * float64(inside) / float64(length)
	}
	if s.owner == id {
		sum.nanos += inside
	} else {
		sum.stallNanos += inside
	}
	if ends {
		sum.events++
	}
}

// enter adds what one thread did for one owner in a window.
func (d *design) enter(w int, o *owner, did tally) {
	row, all := d.x.RawRowView(w), &d.covered[o.id]
	spent, stall := seconds(did.nanos), seconds(did.stallNanos)
	row[d.events] += float64(did.events)
	all.runs, all.seconds = all.runs+did.runs, all.seconds+spent+stall
	for _, l := range o.opcodes {
		row[l.column] += l.amount * did.runs
	}
	switch {
	case o.kind == outside:
	case o.kind == lost:
		d.lost[w] = true
	case o.kind == siteKind:
		row[columnOf(d.timed, o.callee)] += spent
		row[columnOf(d.calls, o.callee)] += did.runs
		if !o.waits {
			d.busy[w], d.calling[w] = d.busy[w]+spent, d.calling[w]+spent
			d.visits = append(d.visits, visit{o, w, spent})
		}
	case o.waits:
		row[d.running] += did.runs * o.own
	default:
		beyond := 0.0
		if o.beyond > 0 && !o.switches {
			beyond = spent * o.beyond / o.mean()
			for _, u := range o.untimed {
				row[d.untimedColumn(u.callee)] += u.share * beyond
			}
		}
		row[d.running] += spent - beyond
		row[d.stalls] += stall
		all.beyond, d.busy[w] = all.beyond+beyond, d.busy[w]+spent+stall
	}
}

// share returns the part of a window's energy that goes to a thread that was busy for so long in it: its part of the
// time (the paper's equation 1), or an equal share with those that ran alongside (its figure 4).
func (d *design) share(w int, busy float64) float64 {
	return busy / max(d.windows[w].seconds, d.busy[w])
}
