package mapping

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

// A place is a position that an instruction of a shrunk program has.
type place struct {
	method   Member
	position int
	isPC     bool
}

func (p place) frames(m *Map) []Frame {
	method := m.Method(p.method.Class, p.method.Name, p.method.Signature)
	if p.isPC {
		return method.AtPC(p.position)
	}
	return method.AtLine(p.position)
}

var (
	dumpedMethod = regexp.MustCompile(`(?s)\|\[\w+\] (\S+)\.([^.\s]+):(\(\S+)\n(.*?)\n +locals +:`)
	dumpedLine   = regexp.MustCompile(`(?m)^ +0x\w+ line=(\d+)$`)
	dumpedPC     = regexp.MustCompile(`\|(\w{4}): `)
)

// places lists every position in a program, as dexdump sees it.
func places(t *testing.T, program string) []place {
	t.Helper()
	var all []place
	for _, match := range dumpedMethod.FindAllStringSubmatch(testapks.Run(t, "dexdump", "-d", program), -1) {
		numbers, base := dumpedLine.FindAllStringSubmatch(match[4], -1), 10
		if numbers == nil {
			numbers, base = dumpedPC.FindAllStringSubmatch(match[4], -1), 16
		}
		for _, number := range numbers {
			position, err := strconv.ParseInt(number[1], base, 0)
			if err != nil {
				t.Fatal(err)
			}
			all = append(all, place{Member{classDescriptor(match[1]), match[2], match[3]}, int(position), base == 16})
		}
	}
	if len(all) < 20 {
		t.Fatalf("found only %d positions in %s", len(all), program)
	}
	return all
}

// retraceNoise is what differs between the two tools, or between them and us on purpose.
var retraceNoise = regexp.MustCompile(`(?m)^\s*at |\$[0-9a-f]{7,8}\b|:0\b`)

func compareWithRetrace(t *testing.T, program testapks.ShrunkProgram) {
	t.Helper()
	m, err := ReadFile(program.Mapping)
	if err != nil {
		t.Fatal(err)
	}
	var trace, ours strings.Builder
	for i, p := range places(t, program.Path) {
		fmt.Fprintf(&trace, "place %d\n\tat %s.%s(SourceFile:%d)\n", i, javaName(p.method.Class), p.method.Name, p.position)
		fmt.Fprintf(&ours, "place %d\n", i)
		for _, f := range p.frames(m) {
			if !f.Synthesized {
				fmt.Fprintf(&ours, "\tat %s.%s(%s:%d)\n", javaName(f.Class), f.Name, f.File, f.Line)
			}
		}
	}
	file := filepath.Join(t.TempDir(), "trace.txt")
	if err := os.WriteFile(file, []byte(trace.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	classPath, main := testapks.R8(t), "com.android.tools.r8.retrace.Retrace"
	if program.Name == "proguard" {
		classPath, main = "/usr/share/java/proguard-retrace.jar:/usr/share/java/proguard.jar", "proguard.retrace.ReTrace"
	}
	theirs := testapks.Run(t, "java", "-cp", classPath, main, program.Mapping, file)
	lines := func(text string) []string { return strings.Split(retraceNoise.ReplaceAllString(text, ""), "\n") }
	if diff := cmp.Diff(lines(theirs), lines(ours.String())); diff != "" {
		t.Errorf("-retrace +ours:\n%s", diff)
	}
}

func TestEveryPositionAgreesWithRetrace(t *testing.T) {
	for _, program := range testapks.Shrunk(t) {
		t.Run(program.Name, func(t *testing.T) { compareWithRetrace(t, program) })
	}
}
