package decisions

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sample(t testing.TB) string {
	files, _ := filepath.Glob("testdata/v1/*.dwoff")
	data, err := os.ReadFile(files[0])
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// edited returns the sample with a change, and a checksum that fits.
func edited(t testing.TB, changes ...string) string {
	text, _, _ := strings.Cut(strings.NewReplacer(changes...).Replace(sample(t)), "end\t")
	return fmt.Sprintf("%send\t%d\n", text, crc32.ChecksumIEEE([]byte(text)))
}

func readTexts(t *testing.T, texts ...string) (*Summary, error) {
	dir := t.TempDir()
	for i, text := range texts {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".dwoff")), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Read(samplePlan(t), dir)
}

func TestVersion1(t *testing.T) {
	s, err := Read(samplePlan(t), "testdata/v1")
	if err != nil {
		t.Fatal(err)
	}
	want := []Method{{
		Name: "LA;->f(I)V", Local: 3, Remote: 2, Reasons: map[string]int64{"being profiled": 2, "never was chosen": 1}, Radios: map[string]int64{"wifi": 2},
		Sent: 306, Received: 306, Saved: Estimate{2, 1439755200, 839221266}, Lost: Estimate{Calls: 1},
	}, {
		Name: "LA;->g(I)V", Local: 1, Remote: 1, Reasons: map[string]int64{"no server": 1}, Radios: map[string]int64{"mobile": 1},
		Compressed: 1, Sent: 653, Received: 153, Lost: Estimate{Calls: 1},
	}}
	if diff := cmp.Diff(want, s.Methods); diff != "" || len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "dexwright.timeout") {
		t.Errorf("%s; the warnings are %q", diff, s.Warnings)
	}
}

func TestAProcessCountsOnceByItsLatestCopy(t *testing.T) {
	later := edited(t, "-2512\t1", "-2512\t2", "being profiled\t2", "being profiled\t10")
	s, err := readTexts(t, sample(t), later, sample(t), strings.ReplaceAll(edited(t, "-2512", "-99"), "\n", "\r\n"))
	if err != nil || len(s.Files) != 2 || s.Methods[0].Local != 11+3 {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestBadFiles(t *testing.T) {
	whole := sample(t)
	for _, text := range []string{
		"", whole[:len(whole)/2], strings.Replace(whole, "306", "307", 1), edited(t, "local\t1", "local\t2"), edited(t, "\t653", ""),
		edited(t, "server\t1", "server\t-1"), edited(t, "process", "progress"),
	} {
		if s, err := readTexts(t, text); err != nil || len(s.Files) != 0 || !strings.Contains(fmt.Sprint(s.Warnings), "is damaged") {
			t.Errorf("%q gave %+v, %v", text, s, err)
		}
	}
	for want, text := range map[string]string{"another build": edited(t, "00ff", "00fe"), "has version 2": edited(t, "decisions\t1", "decisions\t2")} {
		if _, err := readTexts(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	plan := samplePlan(f)
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, text string) {
		text, _, _ = strings.Cut(text, "end\t")
		if p, err := parse(fmt.Sprintf("%send\t%d\n", text, crc32.ChecksumIEEE([]byte(text))), plan); err == nil {
			for _, e := range p.entries {
				if e.method >= len(plan.Methods) || len(e.numbers) != e.kind.numbers {
					t.Errorf("took %+v", e)
				}
			}
		}
	})
}
