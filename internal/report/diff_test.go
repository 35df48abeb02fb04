package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/report/coverage"
	"github.com/dexwright/dexwright/profile"
)

// straight returns a method with one instruction on each line from first on.
func straight(name string, first int32, counts ...uint64) *profile.Method {
	m := &profile.Method{Class: "Lx/A;", Name: name, Signature: "()V", SourceFile: "A.java", Blocks: []profile.Span{{End: len(counts)}}}
	for i, count := range counts {
		m.Instructions = append(m.Instructions, profile.Instruction{PC: int32(i), Line: first + int32(i), Count: count})
	}
	return m
}

// forked returns a method of one line, with an if whose ways have the counts.
func forked(next, taken uint64) *profile.Method {
	m := straight("forked", 90, next+taken)
	m.Instructions[0].Op, m.Edges = dexfmt.IfEqz, []profile.Edge{{Count: next}, {Count: taken}}
	return m
}

func runOf(t *testing.T, methods ...*profile.Method) *coverage.Report {
	t.Helper()
	return arrange(t, &profile.Profile{Mode: profile.Paths, Methods: methods}, coverage.Options{})
}

func TestDiffOfTwoBuilds(t *testing.T) {
	before := runOf(t, straight("moved", 10, 1, 1, 1, 0), straight("edited", 20, 1), straight("gone", 30, 0), straight("idle", 40, 1),
		straight("busy", 50, 5), forked(1, 0))
	after := runOf(t, straight("moved", 15, 1, 0, 0, 2), straight("edited", 25, 1, 0), straight("fresh", 35, 0, 0), straight("idle", 45, 1),
		straight("busy", 55, 5000), forked(0, 1))
	var out strings.Builder
	if err := DiffText(&out, NewBaseline(before), after, Options{}); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(`6 methods changed.

  before   after  change  covered
   77.7%   54.5%   -23.2       -1  instructions
   50.0%   50.0%    +0.0       +0  branches
   77.7%   54.5%   -23.2       -1  lines
   71.4%   71.4%    +0.0       +0  complexity
   83.3%   83.3%    +0.0       +0  methods
  100.0%  100.0%    +0.0       +0  classes

  lost  method, and its lines
     2  x.A.moved()  A.java:16-17

  gained  method, and its lines
       1  x.A.moved()  A.java:18

  branches before  after  method
              1/2    1/2  x.A.forked()

     code  lines before  after  method
    added             -    0/2  x.A.fresh()
   edited           1/1    1/2  x.A.edited()
  removed           0/1      -  x.A.gone()

  instructions run before  after  change  method
                        5  5,000  +4,995  x.A.busy()
`, out.String()); diff != "" {
		t.Error(diff)
	}
}

func TestGateNeedsSomethingToCount(t *testing.T) {
	r := runOf(t, straight("lineless", dexfmt.NoLine, 1))
	for limit, want := range map[string]string{"50": "the app has no lines to cover", "branches=100,METHOD=100": "", "0": ""} {
		var g Gate
		if err := g.Set(limit); err != nil {
			t.Fatal(err)
		}
		if err := g.Check(r); (err == nil) != (want == "") || err != nil && err.Error() != want {
			t.Errorf("%s: %v", limit, err)
		}
	}
}

func TestTestsOfLines(t *testing.T) {
	m := straight("f", 1, 1, 1, 0)
	m.Tests = []profile.Reach{{Test: "T#a", Spans: []profile.Span{{End: 1}}}, {Test: "T#b", Spans: []profile.Span{{End: 2}}}}
	r := runOf(t, m)
	var got [][]int32
	for _, line := range r.Packages[0].Files[0].Lines {
		got = append(got, line.Tests)
	}
	if diff := cmp.Diff([][]int32{{0, 1}, {1}, nil}, got); diff != "" {
		t.Error(diff)
	}
	var out strings.Builder
	if err := JSON(&out, r, Options{}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"tests":["T#a","T#b"]`, `{"test":"T#b","lines":[1,2],"ranges":[[0,1]]}`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%s is missing from\n%s", want, &out)
		}
	}
}
