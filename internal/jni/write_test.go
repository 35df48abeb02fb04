package jni

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/elfarm"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// madeUpReport has something in every field, and lists that are too long for the text.
func madeUpReport() *Report {
	const busy, quiet = "Lp/A;-><busy>(I)V", "Lp/\x1b[2J;->quiet"
	at := func(address uint64) elfarm.Place { return elfarm.Place{Library: "libx.so", Address: address} }
	numbered := func(format string, n int) (list []string) {
		for i := range n {
			list = append(list, fmt.Sprintf(format, i))
		}
		return list
	}
	arm := elfarm.Result{
		Natives: []elfarm.Native{
			{
				Method: busy, Declared: true, Place: at(0x100), Registered: true, Analysed: true,
				JNI: []string{"CallVoidMethodV", "GetMethodID"},
				Uses: []elfarm.Use{
					{Function: "CallVoidMethodV", Name: "?"}, {Function: "CallVoidMethodV", Name: "Lp/B;->g()V"},
					{Function: "GetMethodID", Name: "Lp/B;->g()V"},
				},
				Imports: numbered("import%02d", 30), Syscalls: []string{"?", "ptrace"},
				Reads: elfarm.Memory{
					Globals: []elfarm.Global{{Place: at(0x900)}, {Place: at(0x904)}, {Place: at(0x908)}, {Symbol: "environ"}},
					Heap:    []elfarm.Place{at(0x120)},
				},
				Writes:     elfarm.Memory{Globals: []elfarm.Global{{Place: at(0x910), Symbol: "counter"}}, Unknown: true},
				Unresolved: 1, Limited: true,
			},
			{Method: quiet, Place: at(0x200), Analysed: true},
		},
		Unbound: numbered("Lp/A;->lost%02d()V", 14),
		Calls: []elfarm.Call{
			{Place: at(0x110), Function: "GetMethodID", Names: []string{"Lp/B;->g()V"}, Reach: elfarm.Reach{From: []string{busy}}},
			{Place: at(0x310), Function: "FindClass", Names: []string{"Lp/A;"}, Reach: elfarm.Reach{OnLoad: true}},
			{Place: at(0x410), Function: "DeleteLocalRef"},
		},
		Unresolved: []elfarm.Unresolved{{Place: at(0x130), Reach: elfarm.Reach{From: []string{busy}, OnLoad: true}}},
		Limits:     []elfarm.Limit{{Place: at(0x500), Reason: "too many steps"}},
	}
	x86 := elfarm.Result{Natives: []elfarm.Native{{Method: busy, Declared: true, Place: at(0x101)}}}
	return &Report{
		ABIs: []ABI{
			{"arm64-v8a", []Library{{"libx.so", "a.apk!lib/arm64-v8a/libx.so", 4096}}, arm},
			{"x86", []Library{{"libx.so", "a.apk!lib/x86/libx.so", 2048}}, x86},
		},
		Skipped: []Skipped{{Path: "a.apk!lib/x86/lib\n.so", ABI: "x86", Reason: "is not ELF"}},
	}
}

var writers = map[string]func(io.Writer, *Report) error{"testdata/report.txt": WriteText, "testdata/report.json": WriteJSON}

func TestOutput(t *testing.T) {
	for file, write := range writers {
		var got strings.Builder
		if err := write(&got, madeUpReport()); err != nil {
			t.Fatal(err)
		}
		if *update {
			if err := os.WriteFile(file, []byte(got.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), got.String()); diff != "" {
			t.Errorf("%s:\n%s", file, diff)
		}
	}
}

func TestJSONIsValidAndHasNoNull(t *testing.T) {
	for _, report := range []*Report{madeUpReport(), {ABIs: []ABI{{}}}} {
		var got strings.Builder
		if err := WriteJSON(&got, report); err != nil || !json.Valid([]byte(got.String())) || strings.Contains(got.String(), "null") {
			t.Errorf("got %v:\n%s", err, got.String())
		}
	}
}

func TestWriteErrorsAreReturned(t *testing.T) {
	r, w := io.Pipe()
	if err := r.Close(); err != nil {
		t.Fatal(err)
	}
	for file, write := range writers {
		if err := write(w, madeUpReport()); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", file, err)
		}
	}
}
