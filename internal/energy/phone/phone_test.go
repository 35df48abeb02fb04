package phone

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const stored = "testdata/v1.json"

func TestStoredFile(t *testing.T) {
	m, err := Read(stored)
	if err != nil {
		t.Fatal(err)
	}
	want := &Model{
		Version: 1, Name: "A made-up phone", Source: "no measurement", IdleWatts: 0.45, CPU: CPU{ActiveWatts: 1.8, ProbeJoules: 9e-8, ProbeMarginJoules: 4e-9},
		Components: []Component{
			{"mobile", []string{"java.net.Socket", "Ljava/net/URL;->openStream"}, 1.1, 0.6, 5e-7, 3e-7, 2.5e6, 5e6, 0, 0, 0.7, 11.5},
			{Name: "wifi", APIs: []string{"java.net.*"}},
		},
	}
	if diff := cmp.Diff(want, m); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	var written strings.Builder
	text, _ := os.ReadFile(stored)
	if err := m.Write(&written); err != nil || written.String() != string(text) {
		t.Errorf("wrote %s, %v", &written, err)
	}
	lookup, err := m.Lookup()
	for call, want := range map[[2]string]int{{"Ljava/net/URL;", "openStream"}: 0, {"Ljava/net/URL;", "getHost"}: 1, {"Ljava/io/File;", "delete"}: -1} {
		if got := lookup.Component(call[0], call[1], "()V"); got != want || err != nil {
			t.Errorf("%s has component %d, %v; want %d", call, got, err, want)
		}
	}
}

var badFiles = map[string]string{
	"":                                     "not a device file",
	`{"idle_watts": 1}`:                    "has no version",
	`{"version": 2, "new": 1}`:             "use a newer one",
	"{\"version\": 1,\n\"idle_mw\": 1}":    `line 2: a device file has no field "idle_mw"`,
	"{\"version\": 1,\n\"cpu\": {},\n}":    "line 3 is not JSON",
	"{\"version\": 1,\n\"idle_watts\":[]}": `line 2: "idle_watts" cannot be this array`,
	`{"version": 1} {}`:                    "line 1 is not JSON",
	`{"version": 1, "idle_watts": 450}`:    "idle_watts is 450",

	`{"version": 1, "components": [{"name": "a"}, {"name": "a"}]}`:        "component 2 needs a name",
	`{"version": 1, "components": [{"name": "a", "tail_watts": 1}]}`:      "half of a tail",
	`{"version": 1, "components": [{"name": "a", "active_watts": -1}]}`:   `active_watts of "a" is -1`,
	`{"version": 1, "components": [{"name": "a", "apis": ["a.B#c(d;"]}]}`: `the apis of "a"`,
}

func TestBadFiles(t *testing.T) {
	for text, want := range badFiles {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	text, _ := os.ReadFile(stored)
	f.Add(string(text))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := parse(text)
		if err != nil {
			return
		}
		var written strings.Builder
		if err := m.Write(&written); err != nil {
			t.Fatal(err)
		}
		if _, err := parse(written.String()); err != nil {
			t.Errorf("what was written does not read: %v", err)
		}
	})
}
