// Package power reads the logs of power meters, and of a phone's own rails and battery, into one form: the energy that
// has been used by each moment.
//
// A reading of power or current holds from its time to that of the next, and the last for as long as a usual one. So
// ten readings of 1 W, a second apart, are 10 J. A meter's own count of energy is taken as it is.
package power

import (
	"slices"
	"sort"
)

// A Clock says what a log's times are counted from.
type Clock int

const (
	// Relative times start wherever the meter started them.
	Relative Clock = iota
	// Monotonic is the phone's CLOCK_MONOTONIC, which System.nanoTime reads.
	Monotonic
	// Boot is the phone's CLOCK_BOOTTIME, which runs on while it sleeps.
	Boot
	// Unix is the time of day on whichever machine wrote the log.
	Unix
)

func (c Clock) String() string { return [...]string{"relative", "monotonic", "boot", "unix"}[c] }

// An Interval is a stretch of a log, in the seconds of [Log.Times].
type Interval struct{ From, To float64 }

// A Log is the energy that a phone used, over time.
type Log struct {
	Clock Clock
	// Origin is the reading of Clock at time 0, in nanoseconds. With a Relative clock it is 0 and the times are the
	// file's own. With the others, time 0 is the first sample.
	Origin int64
	// UnixOrigin is time 0 in Unix nanoseconds by the phone's own clock, if the log has that beside Clock, or else 0.
	UnixOrigin int64
	// Times are the n+1 edges of n samples, in seconds from Origin. They rise strictly, and n is at least 1.
	Times []float64
	// Joules is the energy used up to each edge, from 0 at the first. Noise and charging can make it fall.
	Joules []float64
	// Gaps are the samples in which nothing was measured, or the phone was charging, in order. Their energy is at best
	// a guess from the sample before, and must not be fitted.
	Gaps []Interval
	// Source says how the file was read, such as `Monsoon CSV, "Main Avg Power (mW)"`.
	Source   string
	Warnings []string
}

// Start returns the time of the first edge.
func (l *Log) Start() float64 { return l.Times[0] }

// End returns the time of the last edge.
func (l *Log) End() float64 { return l.Times[len(l.Times)-1] }

// MeanWatts returns the mean power of the whole log.
func (l *Log) MeanWatts() float64 { return l.Joules[len(l.Joules)-1] / (l.End() - l.Start()) }

// Period returns the length of a usual sample, in seconds.
func (l *Log) Period() float64 { return medianStep(l.Times) }

// medianStep returns the median difference between neighbours, of a thousand or so from all over the list.
func medianStep(times []float64) float64 {
	var steps []float64
	for i, stride := 1, len(times)/1000|1; i < len(times); i += stride {
		steps = append(steps, times[i]-times[i-1])
	}
	slices.Sort(steps)
	return steps[(len(steps)-1)/2]
}

// Energy returns the joules used between two times. A part of a sample gets its share by time, and there is no energy
// outside the log.
func (l *Log) Energy(from, to float64) float64 { return l.Until(to) - l.Until(from) }

// Until returns the joules used from the log's start to a time.
func (l *Log) Until(time float64) float64 {
	i := sort.SearchFloat64s(l.Times, time)
	switch i {
	case 0:
		return l.Joules[0]
	case len(l.Times):
		return l.Joules[i-1]
	}
	share := (l.Times[i] - time) / (l.Times[i] - l.Times[i-1])
	return l.Joules[i] - share*(l.Joules[i]-l.Joules[i-1])
}

// Covers reports whether all the time from one moment to another was measured: it is inside the log, and meets no gap.
func (l *Log) Covers(from, to float64) bool {
	i := sort.Search(len(l.Gaps), func(i int) bool { return l.Gaps[i].To > from })
	return from >= l.Start() && to <= l.End() && (i == len(l.Gaps) || l.Gaps[i].From >= to)
}
