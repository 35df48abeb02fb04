package profile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/internal/probemap"
)

// The sample app as instrumented with version 1 of the probe map, and a version 1 recording of its Main on ART.
// They stand for what users have stored, so they are never made again.
const (
	storedApp       = "testdata/v1/sample-instrumented.apk"
	storedRecording = "testdata/v1/run.dwrec"
)

func stored(t testing.TB) (app *apk.App, probes, recording []byte) {
	t.Helper()
	app, err := apk.Open(storedApp)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = app.Close() })
	probes, err1 := app.Parts()[0].ReadFile(probemap.FileName)
	recording, err2 := os.ReadFile(storedRecording)
	if err1 != nil || err2 != nil {
		t.Fatal(err1, err2)
	}
	return app, probes, recording
}

func sieve(t *testing.T, p *Profile) *Method {
	t.Helper()
	for _, m := range p.Methods {
		if m.String() == "Lcom/example/sample/Primes;->countBelow(I)I" {
			return m
		}
	}
	t.Fatal("the profile lacks Primes.countBelow")
	return nil
}

func TestVersion1(t *testing.T) {
	app, _, _ := stored(t)
	p, err := Read(app, filepath.Dir(storedRecording))
	if err != nil {
		t.Fatal(err)
	}
	m, got := sieve(t, p), map[int32]uint64{}
	for _, line := range m.Lines() {
		got[line.Line] = line.Count
	}
	// The sieve tests 2 to 99,999, finds 9,592 primes, and strikes out what this loop does.
	var struck uint64
	composite := make([]bool, 100000)
	for n := 2; n < len(composite); n++ {
		for multiple := n * n; !composite[n] && multiple < len(composite); multiple += n {
			composite[multiple], struck = true, struck+1
		}
	}
	if got[11] != 99998 || got[14] != 9592 || got[16] != struck || m.Calls != 1 || m.SourceFile != "Primes.java" {
		t.Errorf("%d calls in %s, with the lines %v", m.Calls, m.SourceFile, got)
	}
	if len(p.Methods) != 25 || p.Atomic || len(p.Warnings) > 0 {
		t.Errorf("%d methods, atomic %v, warnings %q", len(p.Methods), p.Atomic, p.Warnings)
	}
	ends := map[[2]Boundary]uint64{}
	for _, path := range m.Paths {
		ends[[2]Boundary{path.From, path.To}] += path.Count
	}
	if diff := cmp.Diff(map[[2]Boundary]uint64{{Call, Cut}: 1, {Cut, Cut}: 99998 + struck - 1, {Cut, Call}: 1}, ends); diff != "" {
		t.Error(diff)
	}
}

func framed(content ...byte) []byte {
	head := binary.LittleEndian.AppendUint32(nil, uint32(len(content)))
	return append(binary.LittleEndian.AppendUint32(head, crc32.ChecksumIEEE(content)), content...)
}

func TestOddRecordings(t *testing.T) {
	app, _, good := stored(t)
	headerEnd := len(recordingMagic) + frameHead + 19
	header := func(change func(content []byte)) []byte {
		content := bytes.Clone(good[len(recordingMagic)+frameHead : headerEnd])
		change(content)
		return append([]byte(recordingMagic), framed(content...)...)
	}
	flipped := bytes.Clone(good)
	flipped[len(flipped)-1] ^= 1
	for _, c := range []struct {
		name             string
		data             []byte
		warning, failure string
		calls            uint64
	}{
		{"empty", nil, "before it recorded anything", "", 0},
		{"torn header", good[:headerEnd-1], "before it recorded anything", "", 0},
		{"torn write", append(bytes.Clone(good), framed(0, 1)[:9]...), "middle of a write", "", 1},
		{"zeros at the end", append(bytes.Clone(good), make([]byte, 100)...), "middle of a write", "", 1},
		{"no memory", header(func(c []byte) { c[17] = noMemoryFlag }), "no memory", "", 0},
		{"flipped bit", flipped, "", "damaged", 0},
		{"counter out of range", append(bytes.Clone(good), framed(0xff, 0x7f, 1)...), "", "damaged", 0},
		{"newer version", header(func(c []byte) { c[0] = recordingVersion + 1 }), "", "version 3", 0},
		{"other build", header(func(c []byte) { c[1]++ }), "", "recorded by build", 0},
		{"copied as text", bytes.ReplaceAll(good, []byte("\n"), []byte("\r\n")), "", "line ends", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "1-2.dwrec")
			if err := os.WriteFile(file, c.data, 0o600); err != nil {
				t.Fatal(err)
			}
			p, err := Read(app, filepath.Dir(file))
			if c.failure != "" {
				if err == nil || !strings.Contains(err.Error(), c.failure) || !strings.Contains(err.Error(), file) {
					t.Errorf("got %v", err)
				}
			} else if err != nil {
				t.Error(err)
			} else if calls := sieve(t, p).Calls; calls != c.calls || !strings.Contains(strings.Join(p.Warnings, ""), c.warning) {
				t.Errorf("%d calls, and the warnings %q", calls, p.Warnings)
			}
		})
	}
}

func TestCopiesOfAMethodAddUp(t *testing.T) {
	one := probemap.Method{
		Class: "LA;", Name: "f", Types: []string{"V"}, Paths: 1, Counters: 1, Starts: []probemap.Start{{}},
		Insns: []probemap.Insn{{Op: 0x0e, Exit: true}}, Blocks: []probemap.Block{{Size: 1}},
	}
	overload := one
	overload.Types = []string{"V", "I"}
	p := newProfile(&probemap.Map{Mode: probemap.Paths, Methods: []probemap.Method{one, overload, one}})
	methods, err := p.Methods, p.decode(totals{0: 1, 1: 10, 2: 100}, nil)
	if err != nil || len(methods) != 2 || methods[0].Calls != 101 || methods[1].Calls != 10 {
		t.Errorf("got %v, %v", methods, err)
	}
}

func FuzzRecording(f *testing.F) {
	_, probes, good := stored(f)
	m, err := probemap.Decode(probes)
	if err != nil {
		f.Fatal(err)
	}
	p := newProfile(m)
	f.Add(good, []byte{3, 1})
	f.Fuzz(func(t *testing.T, data, counts []byte) {
		r, err := p.readRecording(bytes.NewReader(append(data, framed(counts...)...)))
		if err != nil {
			return
		}
		for counter := range r.totals {
			if counter < 0 || counter >= p.counters() {
				t.Errorf("counter %d", counter)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	_, probes, _ := stored(f)
	f.Add(probes, uint8(200))
	f.Fuzz(func(t *testing.T, probes []byte, counter uint8) {
		m, err := probemap.Decode(probes)
		if err != nil {
			return
		}
		p := newProfile(m)
		if int64(counter) >= p.counters() || p.decode(totals{int64(counter): 1}, nil) != nil {
			return
		}
		for _, m := range p.Methods {
			for _, in := range m.Instructions {
				if in.Count > uint64(len(m.shape.Blocks)) {
					t.Errorf("%v has the count %d", m, in.Count)
				}
			}
		}
	})
}

func TestCopiedRecordingGetsAWarning(t *testing.T) {
	app, _, good := stored(t)
	copied := filepath.Join(t.TempDir(), filepath.Base(storedRecording))
	if err := os.WriteFile(copied, good, 0o600); err != nil {
		t.Fatal(err)
	}
	if p, err := Read(app, storedRecording, copied); err != nil || len(p.Warnings) != 1 || !strings.Contains(p.Warnings[0], "added twice") {
		t.Errorf("got %v, %v", p, err)
	}
}
