package measure

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dexwright/dexwright/internal/energy/operations/cases"
	"github.com/dexwright/dexwright/internal/energy/operations/model"
	"github.com/dexwright/dexwright/internal/energy/power"
)

var list = &cases.List{Cases: []cases.Case{{Name: "case-00"}, {Name: "case-01"}}}

func read(t *testing.T, text string) (*Table, error) {
	t.Helper()
	dir := t.TempDir()
	for name, content := range map[string]string{
		"table.csv": text,
		"a.csv":     "Time (s),Power (W)\n0,1.25\n1,1.25\n", "b.csv": "Time (s),Power (W)\n0,1.75\n1,1.75\n",
		"idle.csv": "Time (s),Power (W)\n0,0.25\n1,0.25\n2,0.25\n3,0.25\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return ReadTable(filepath.Join(dir, "table.csv"), list, power.Options{}, func(...string) {})
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	want := map[string][]Run{"case-00": {{2.5, 0.5}, {3.5, 0.5}}}
	var written strings.Builder
	if err := (&Table{Measure: model.Energy, Runs: want, Paired: true}).Write(&written, list); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"written":     written.String(),
		"part filled": "case,run,joules,idle_joules\ncase-00,1,2.5,0.5\ncase-00,2,3.5,0.5\ncase-01,1,,\n",
		"spreadsheet": "\ufeffPixel 8;;\r\n\r\nIdle Joules;Case;Joules;Note\r\n0,5;Case-00;2,5;warm\r\n;;;\r\n0,5;case-00;3,5;\r\n",
		"millijoules": "case\tmillijoules\tidle_millijoules\ncase-00\t2500\t500\ncase-00\t3500\t500\n",
		"logs":        "case,joules,log,idle_log\ncase-00,,a.csv,idle.csv\ncase-00,,b.csv,idle.csv\n",
	} {
		got, err := read(t, text)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if diff := cmp.Diff(want, got.Runs, cmpopts.EquateApprox(1e-9, 0)); diff != "" || got.Measure != model.Energy || got.summarise("case-00").Measured != 2.5 {
			t.Errorf("%s: got %+v\n%s", name, got, diff)
		}
	}
}

func TestBadTables(t *testing.T) {
	for text, want := range map[string]string{
		"":                                                  "no header",
		"case,watts\ncase-00,1\n":                           "needs a column named joules",
		"case,joules\ncase-00,\n":                           "no measurement yet",
		"case,joules,seconds\ncase-00,1,2\n":                "both joules and seconds",
		"case,joules,joules\ncase-00,1,2\n":                 "would not be used",
		"case,joules,idle\ncase-00,1,2\n":                   `"idle" that would not be used`,
		"case,joules\ncase-07,1\n":                          `line 2: there is no case "case-07"`,
		"case,joules\ncase-00,much\n":                       `line 2: "much" under joules`,
		"case,joules\ncase-00,-1\n":                         "not what a run can take",
		"case,log\ncase-00,lost.csv\n":                      "lost.csv",
		"case,joules,idle_joules\ncase-00,2,1\ncase-01,2\n": "line 3: the run has no idle_joules",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "table.csv") {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestADisturbedTimeIsLeftOut(t *testing.T) {
	table := Table{Measure: model.Time, Runs: map[string][]Run{"a": {{3, 1}, {30, 1}, {4, 2}, {3, 1}, {2, 1}}}}
	if got := table.summarise("a"); got.Measured != 2 || got.Runs != 5 {
		t.Errorf("got %+v", got)
	}
}

func TestCasesThatWentWrong(t *testing.T) {
	whole := &outcome{100, []string{"pc 1 of f"}}
	for _, test := range []struct {
		got      outcome
		measured float64
		tried    bool
		want     string
	}{
		{outcome{50, []string{"pc 1 of f"}}, 1, false, ""},
		{outcome{50, []string{"pc 2 of f"}}, 1, false, "seems to have crashed: it threw at pc 2 of f"},
		{outcome{50, []string{"pc 2 of f"}}, 1, true, ""},
		{outcome{5000, nil}, 1, false, "50 times the instructions"},
		{outcome{50, nil}, 0, true, "no more than its idle runs"},
		{outcome{0, nil}, 1, true, "no probed code ran"},
	} {
		s := model.Sample{Case: model.Case{Instructions: test.got.instructions, Measured: test.measured}}
		if got := problemOf(s, &test.got, whole, test.tried); !strings.Contains(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%+v gave %q", test, got)
		}
	}
}
