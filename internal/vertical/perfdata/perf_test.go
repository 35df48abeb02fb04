package perfdata_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/vertical/elfsym"
	"github.com/dexwright/dexwright/internal/vertical/perfdata"
	"github.com/dexwright/dexwright/testapks"
)

// recorder returns a function that records testdata/busy.c with some options of perf.
func recorder(t *testing.T, compilerFlag string) func(t *testing.T, options string) string {
	t.Helper()
	testapks.Perf(t)
	program := filepath.Join(t.TempDir(), "busy")
	testapks.Run(t, "gcc", "-O2", compilerFlag, "-pthread", "-o", program, "testdata/busy.c")
	return func(t *testing.T, options string) string {
		t.Helper()
		path := filepath.Join(t.TempDir(), "perf.data")
		args := slices.Concat([]string{"record", "-N", "--no-bpf-event", "-o", path}, strings.Fields(options), []string{program})
		if piped := testapks.Run(t, "perf", args...); piped != "" {
			if err := os.WriteFile(path, []byte(piped), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		return path
	}
}

// script returns what `perf script` prints of each sample, with single spaces.
func script(t *testing.T, path, fields string) (samples []string) {
	t.Helper()
	text := testapks.Run(t, "perf", "script", "-i", path, "--ns", "--no-inline", "--max-stack", "1000", "-F", fields)
	// Of a pipe it prints the frames' names unasked.
	for line := range strings.Lines(regexp.MustCompile(`\n\t *(\w+).*`).ReplaceAllString(text, " $1")) {
		if words := strings.Fields(line); len(words) > 0 {
			samples = append(samples, strings.Join(words, " "))
		}
	}
	if len(samples) < 10 {
		t.Fatalf("perf has only %d samples", len(samples))
	}
	return samples
}

// A space is the mappings of a recording's one process.
type space []*perfdata.Mmap

// locate returns the file at an address, and the offset in it, which is what perf prints in a call chain.
func (s space) locate(address uint64) (string, uint64) {
	for _, m := range slices.Backward(s) {
		if !m.Kernel && address-m.Start < m.Size && m.Path != "//anon" {
			return m.Path, address - m.Start + m.Offset
		}
	}
	return "", address
}

func eachSample(records []perfdata.Record, visit func(*perfdata.Sample, space)) {
	var mappings space
	for _, r := range records {
		switch r := r.(type) {
		case *perfdata.Mmap:
			mappings = append(mappings, r)
		case *perfdata.Sample:
			visit(r, mappings)
		}
	}
}

func TestSamplesAreThoseOfPerfScript(t *testing.T) {
	record := recorder(t, "-fno-omit-frame-pointer")
	for name, options := range map[string]string{
		"fixed period":      "-e cpu-clock -c 500000 -k monotonic",
		"compressed rounds": "-e cpu-clock -g -z -m 8 --buildid-mmap",
		"compressed pipe":   "-e cpu-clock -g -z -o -",
		"pipe":              "-e cpu-clock,task-clock:u -g -o -",
		"unlike events":     "-e cpu-clock/call-graph=fp/,page-faults/period=1,call-graph=no/ --switch-events -d -R -W --sample-cpu",
		"group":             "-e {cpu-clock,page-faults}:S -g --user-regs",
	} {
		t.Run(name, func(t *testing.T) {
			path := record(t, options)
			info, records := read(t, path)
			var got []string
			eachSample(records, func(s *perfdata.Sample, mappings space) {
				line := fmt.Sprintf("%d/%d %d.%09d: %d %s:", s.PID, s.TID, s.Time/1e9, s.Time%1e9, s.Period, info.Events[s.Event].Name)
				for _, address := range slices.Concat(s.Kernel, s.User) {
					if info.Events[s.Event].Stacks {
						_, address = mappings.locate(address)
					}
					line += fmt.Sprintf(" %x", address)
				}
				got = append(got, line)
			})
			if diff := cmp.Diff(script(t, path, "pid,tid,time,period,event,ip"), got); diff != "" {
				t.Errorf("-perf +ours:\n%.3000s", diff)
			}
			if want := strings.TrimSpace(testapks.Run(t, "uname", "-rm")); info.Release+" "+info.Arch != want || info.Simpleperf {
				t.Errorf("got %+v, want perf on %s", info, want)
			}
			if monotonic := strings.Contains(options, "-k"); (info.Clock == "monotonic") != monotonic || (info.WallTime != 0) != monotonic {
				t.Errorf("the clock is %s, and the wall time %d", info.Clock, info.WallTime)
			}
		})
	}
}

func TestThreadsAndBuildIDsAreThoseOfPerf(t *testing.T) {
	path := recorder(t, "-g")(t, "-e cpu-clock --switch-events")
	info, records := read(t, path)
	var got []string
	for _, r := range records {
		switch r := r.(type) {
		case *perfdata.Comm:
			got = append(got, fmt.Sprintf("COMM%s: %s:%d/%d", map[bool]string{true: " exec"}[r.Exec], r.Name, r.PID, r.TID))
		case *perfdata.Fork:
			got = append(got, fmt.Sprintf("FORK(%d:%d):(%d:%d)", r.PID, r.TID, r.ParentPID, r.ParentTID))
		case *perfdata.Exit:
			got = append(got, fmt.Sprintf("EXIT(%d:%d)", r.PID, r.TID))
		case *perfdata.Switch:
			got = append(got, "SWITCH "+map[bool]string{true: "OUT", false: "IN"}[r.Out])
		}
	}
	text := testapks.Run(t, "perf", "script", "-i", path, "-F", "tid", "--show-task-events", "--show-switch-events")
	want := regexp.MustCompile(`COMM.*|FORK.*|EXIT\(.*?\)|SWITCH \w+`).FindAllString(text, -1)
	if diff := cmp.Diff(want, got); diff != "" || len(got) < 4 {
		t.Errorf("%d records, -perf +ours:\n%.3000s", len(got), diff)
	}
	ids := map[string]string{}
	for line := range strings.Lines(testapks.Run(t, "perf", "buildid-list", "-i", path)) {
		if words := strings.Fields(line); len(words) == 2 {
			ids[words[1]] = words[0]
		}
	}
	if diff := cmp.Diff(ids, info.BuildIDs); diff != "" || len(ids) == 0 {
		t.Errorf("%d build ids, -perf +ours:\n%s", len(ids), diff)
	}
}

func TestCopiedStacksUnwindAsInPerfScript(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("perf prints callers otherwise on this processor")
	}
	path := recorder(t, "-fomit-frame-pointer")(t, "-e cpu-clock --call-graph dwarf -R -d")
	info, records := read(t, path)
	want := script(t, path, "tid,ip")
	files := map[string]*elfsym.File{}
	total, same := 0, 0
	eachSample(records, func(s *perfdata.Sample, mappings space) {
		chain := elfsym.Unwind(info.Arch, s.Copy, func(address uint64) (*elfsym.File, uint64) {
			path, offset := mappings.locate(address)
			if _, tried := files[path]; !tried {
				files[path], _ = elfsym.Open(path)
			}
			if files[path] == nil {
				return nil, 0
			}
			address, _ = files[path].Address(offset)
			return files[path], address
		})
		if len(s.User) != 1 || len(chain) == 0 || chain[0] != s.User[0] {
			t.Fatalf("the sample has %x, and the unwound chain is %x", s.User, chain)
		}
		theirs := strings.Fields(want[total])[1+len(s.Kernel):]
		total++
		// perf prints a caller one byte before its return address, unless a signal interrupted it.
		if slices.EqualFunc(chain, theirs, func(address uint64, printed string) bool {
			_, offset := mappings.locate(address)
			return printed == fmt.Sprintf("%x", offset) || printed == fmt.Sprintf("%x", offset-1)
		}) {
			same++
		} else {
			t.Logf("perf has %s, and we %x", theirs, chain)
		}
	})
	// perf prints no frame at an address without a mapping, and guesses where a function has no unwind table.
	if t.Logf("%d of %d stacks are the same", same, total); total != len(want) || same < total*9/10 {
		t.Errorf("too few of perf's %d", len(want))
	}
}
