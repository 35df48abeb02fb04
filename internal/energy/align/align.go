// Package align finds where a recording lies in a power log.
//
// A first guess comes from the user's offset, or from the recording's anchors if the log has one of the phone's
// clocks. Correlating what the app did with the power then refines the guess, or replaces it if there is none, and
// measures how much faster the log's clock runs than the phone's.
package align

import (
	"fmt"
	"math"

	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/profile"
)

// Options say what the user knows.
type Options struct {
	// Offset is the log's time, in seconds, at which the recording starts.
	Offset *float64
}

// A Source is what an alignment rests on.
type Source string

// The sources.
const (
	Anchors     Source = "anchors"
	Offset      Source = "offset"
	Correlation Source = "correlation"
)

// An Alignment leads from the times of a recording's events to those of a log.
type Alignment struct {
	Source Source
	// Offset is the log's time at which the recording starts.
	Offset float64
	// Drift is by how much the log's clock is fast: 1e-4 is 100 ppm.
	Drift float64
	// Refined says that correlation has corrected the anchors or the user's offset, and Shift by how many seconds.
	Refined bool
	Shift   float64
	// Margin is about how many seconds the alignment may be out, at 95%. It is infinite for an offset, or another
	// machine's clock, that correlation could not confirm.
	Margin float64
	// Correlation is that of the changes in activity with those in power, as aligned, and Rival that at the next best
	// offset. Both are for the width of window that tells them apart best. Rival is 0 unless Source is Correlation.
	Correlation, Rival float64
	Warnings           []string

	clock clock
}

// LogTime returns the log's time at an event's time, which is in nanoseconds of CLOCK_MONOTONIC.
func (a *Alignment) LogTime(monotonic int64) float64 {
	return a.Offset + a.clock.elapsed(monotonic)*(1+a.Drift)
}

const (
	// reach is how many seconds correlation may move an offset that the user gave.
	reach = 1.0

	// These are in standard errors. A match must be far from chance, since it is the best of very many.
	significant = 5.0
	clearLead   = 4.0
	bareLead    = 1.5

	cure = "give --offset SECONDS, the log's time at which the recording starts"
)

// A Mismatch says that a recording and a log do not overlap, or that nothing tells where they do. It names the cure,
// but not the log.
type Mismatch struct{ error }

func mismatchf(format string, args ...any) error { return Mismatch{fmt.Errorf(format, args...)} }

// Find aligns a recording with a log. The recording starts at start, in nanoseconds of CLOCK_MONOTONIC, and its processes
// have the anchors. The activity may be nil, and then the anchors or the offset are taken as they are. An error is a
// Mismatch.
func Find(log *power.Log, start int64, processes []profile.Process, activity *Activity, o Options) (*Alignment, error) {
	a := &Alignment{clock: newClock(log, start, processes), Margin: math.Inf(1)}
	if len(a.clock.sleeps) > 0 {
		a.warnf("the phone slept during the recording, so events just before a sleep may be misplaced: keep it awake")
	}
	m := newMatcher(log, activity)
	span := max(m.end, a.clock.span())
	overlaps := func(offset float64) bool { return offset < log.End() && offset+span >= log.Start() }
	offset, margin, anchored := a.clock.offsetIn(log)
	switch {
	case o.Offset != nil:
		if a.Source, a.Offset = Offset, *o.Offset; !overlaps(a.Offset) {
			return nil, mismatchf("at --offset %g the recording, which lasts %.4g s, is outside the log, which runs from %.4g to %.4g s",
				a.Offset, span, log.Start(), log.End())
		}
		a.refine(m)
	case anchored && !math.IsInf(margin, 1):
		if a.Source, a.Offset, a.Margin = Anchors, offset, margin; !overlaps(offset) {
			return nil, mismatchf("by the phone's clock the recording lies at %.4g to %.4g s, and the log runs from %.4g to %.4g s: give the log of the same run",
				offset, offset+span, log.Start(), log.End())
		}
		a.Correlation = m.judge(placement{offset: offset}).correlation()
	case anchored && overlaps(offset):
		a.Source, a.Offset = Anchors, offset
		a.refine(m)
	default:
		if anchored {
			a.warnf("by its dates the log begins %.0f s from the recording, so they were ignored: check the clock and the time zone", math.Abs(offset))
		} else if log.Clock == power.Boot {
			a.warnf("the log is on the boot clock, which the recording lacks, so they were lined up by correlation")
		}
		return a, a.correlate(m)
	}
	return a, nil
}

// correlate aligns with nothing to go by but the activity.
func (a *Alignment) correlate(m *matcher) error {
	matches := m.search()
	if len(matches) == 0 || matches[0].lead(nil) < significant {
		return mismatchf("the power does not follow what the app did at any offset: check that the log is of this run, and %s", cure)
	}
	best := matches[0]
	a.Source, a.Offset, a.Drift, a.Margin, a.Correlation = Correlation, best.offset, best.drift, best.margin, best.correlation()
	// The figures are those of the rival that is hardest to rule out.
	var rival *match
	least := math.Inf(1)
	for _, other := range matches[1:] {
		lead, level := best.leadAt(other)
		mine, theirs := best.levels[level], other.levels[level]
		if mine.outclasses(theirs) {
			lead = max(lead, clearLead)
		}
		if lead < least || lead == least && theirs.r > a.Rival {
			rival, least, a.Correlation, a.Rival = other, lead, mine.r, theirs.r
		}
	}
	switch {
	case least < bareLead:
		return mismatchf("the recording may as well start at %.4f s as at %.4f s of the log (correlation %.2f and %.2f): %s, or record a run with pauses of uneven length",
			best.offset, rival.offset, a.Correlation, a.Rival, cure)
	case least < clearLead:
		a.warnf("the recording was placed at %.4f s (correlation %.2f), but the log does not rule out %.4f s (%.2f): %s",
			best.offset, a.Correlation, rival.offset, a.Rival, cure)
	}
	return nil
}

// refine corrects a guess, as far as the activity gives cause to.
func (a *Alignment) refine(m *matcher) {
	guess := a.Offset
	asGiven := m.judge(placement{offset: guess})
	a.Correlation = asGiven.correlation()
	// Where the app repeats itself, many offsets fit. The nearest stands unless another is clearly better.
	best := m.near(guess)
	var far *match
	for _, other := range m.search(guess) {
		switch {
		case other.lead(nil) < significant || other.lead(best) < clearLead:
		case a.Source == Anchors || math.Abs(other.offset-guess) <= max(reach, 2*m.period):
			best = other
		case far == nil:
			far = other
		}
	}
	if far != nil && far.lead(best) >= clearLead {
		_, level := far.leadAt(best)
		a.Correlation = asGiven.levels[level].r
		a.warnf("the recording fits the log far better at %.4f s (correlation %.2f) than at --offset %g (%.2f): correct it, or leave it out",
			far.offset, far.levels[level].r, guess, a.Correlation)
		return
	}
	if best.lead(nil) < significant {
		if len(m.sums) > 0 {
			a.warnf("the power follows the app too little to check the alignment, which rests on the %s alone", a.Source)
		}
		return
	}
	a.Margin = best.margin
	moved := m.moves(best.offset-guess, best.drift)
	// The activity is a rough model of the power, and what it lacks can pull a match by a small part of a sample. On a
	// slow rail that is far more than a good guess is out.
	lead := best.lead(asGiven)
	if moved > best.margin && (lead > clearLead || lead > -bareLead && moved > m.period/4) {
		a.Refined, a.Shift, a.Offset, a.Drift, a.Correlation = true, best.offset-guess, best.offset, best.drift, best.correlation()
	} else {
		a.Margin += moved
	}
}

func (a *Alignment) warnf(format string, args ...any) {
	a.Warnings = append(a.Warnings, fmt.Sprintf(format, args...))
}
