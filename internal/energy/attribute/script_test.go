package attribute

import (
	"math"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/energy/phone"
	"github.com/dexwright/dexwright/internal/energy/power"
	"github.com/dexwright/dexwright/profile"
)

const (
	us = int64(1000)
	ms = 1000 * us
	// epoch is when a script's recording starts. Its times are counted from then.
	epoch = 7000 * ms
)

// A script makes a trace of events that a test spells out.
type script struct {
	t *testing.T
	*trace
	device  *phone.Model
	callees map[*profile.Method][]string
}

func newScript(t *testing.T, device *phone.Model) *script {
	components, err := device.Lookup()
	if err != nil {
		t.Fatal(err)
	}
	p := &profile.Profile{Mode: profile.Trace, Processes: []profile.Process{{PID: 1, Anchors: []profile.Anchor{{Monotonic: epoch}}}}}
	return &script{t, newTrace(p, components), device, map[*profile.Method][]string{}}
}

// define adds a method with one path. An instruction is an opcode's name, or the callee of an untimed call.
func (s *script) define(name, code string) *profile.Method {
	m := &profile.Method{Class: "LA;", Name: name, Signature: "()V"}
	for pc, word := range strings.Fields(code) {
		op, callee := dexfmt.InvokeStatic, word
		for other := range 256 {
			if dexfmt.Op(other).String() == word {
				op, callee = dexfmt.Op(other), ""
			}
		}
		m.Instructions, s.callees[m] = append(m.Instructions, profile.Instruction{PC: int32(pc), Op: op}), append(s.callees[m], callee)
	}
	m.Paths = []profile.Path{{Spans: []profile.Span{{End: len(m.Instructions)}}}}
	s.profile.Methods = append(s.profile.Methods, m)
	return m
}

func (s *script) emit(e profile.Event) {
	e.PID, e.Start, e.End = max(e.PID, 1), epoch+e.Start, epoch+e.End
	if err := s.record(&e); err != nil {
		s.t.Fatal(err)
	}
}

// path is one run of a method's path, which goes on.
func (s *script) path(tid int, m *profile.Method, from, to int64) {
	s.emit(profile.Event{Kind: profile.PathRun, TID: tid, Method: m, Start: from, End: to})
}

// invoke is a whole invocation.
func (s *script) invoke(tid, depth int, m *profile.Method, from, to int64) {
	for _, kind := range []profile.EventKind{profile.PathRun, profile.Invocation} {
		s.emit(profile.Event{Kind: kind, TID: tid, Depth: depth, Method: m, Start: from, End: to})
	}
}

// call is an invocation that does nothing but make a timed call with its first instruction.
func (s *script) call(tid int, m *profile.Method, callee string, from, to int64) {
	s.emit(profile.Event{Kind: profile.APICall, TID: tid, Method: m, Callee: callee, Start: from, End: to})
	s.invoke(tid, 0, m, from, to)
}

func (s *script) readCode() {
	for of, m := range s.methods {
		for _, path := range m.paths {
			path.noteUntimed(s.callees[of])
		}
	}
}

// attribute ends the script. The recording starts at the log's time 0.
func (s *script) attribute(log *power.Log) (*Result, error) {
	s.readCode()
	r := &Result{}
	return r, r.attribute(s.trace, log, Options{Device: s.device, Offset: new(0.0)})
}

func (s *script) result(log *power.Log) *Result {
	s.t.Helper()
	r, err := s.attribute(log)
	if err != nil {
		s.t.Fatal(err)
	}
	return r
}

// logOf makes a log from the joules of each sample.
func logOf(start, period float64, samples ...float64) *power.Log {
	log := &power.Log{Times: []float64{start}, Joules: []float64{0}}
	for i, joules := range samples {
		log.Times, log.Joules = append(log.Times, start+float64(i+1)*period), append(log.Joules, log.Joules[i]+joules)
	}
	return log
}

func whole(m *profile.Method) []Term {
	terms := []Term{{m, Rest, 1}}
	for i := range m.Instructions {
		terms = append(terms, Term{m, i, 1})
	}
	return terms
}

func near(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got-want) <= share*math.Abs(want)) {
		t.Errorf("%s is %.6g, want %.6g within %g%%", what, got, want, 100*share)
	}
}

func mention(t *testing.T, lines []string, words string) {
	t.Helper()
	if !strings.Contains(strings.Join(lines, "\n"), words) {
		t.Errorf("%q does not mention %q", lines, words)
	}
}
