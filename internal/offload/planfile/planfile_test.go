package planfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func readText(t *testing.T, text string) (*Plan, error) {
	path := filepath.Join(t.TempDir(), "plan")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func sample(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestVersion1(t *testing.T) {
	want := &Plan{
		Fingerprint: "f00d", Original: "0123456789abcdef",
		Analysis: Analysis{Entries: []string{"#run"}, ABI: "arm64-v8a", Rules: []string{"# <none>\n"}},
		Methods: []Method{
			{"Lcom/x/A;->f([ILjava/lang/String;)V", true, []string{"this.items.*", "arg0[]", "arg1", "Lcom/x/A$B;->n:[J[]"}, []string{"arg0[]"}},
			{Name: "Lcom/x/A;->g(I)I", Reads: []string{"arg0"}},
		},
	}
	for _, name := range []string{"v1.json", "v1.xml"} {
		text, redirected := sample(t, name), []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(text, "\n", "\r\n"))) {
			redirected = append(redirected, byte(unit), byte(unit>>8))
		}
		want.Coarse = name == "v1.xml"
		for _, form := range []string{text, "\ufeff" + text, string(redirected)} {
			if got, err := readText(t, form); err != nil || !cmp.Equal(want, got, cmpopts.EquateEmpty()) {
				t.Errorf("%s: %v\n%s", name, err, cmp.Diff(want, got, cmpopts.EquateEmpty()))
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	json, xml := sample(t, "v1.json"), sample(t, "v1.xml")
	for _, c := range [][2]string{
		{"", "not a plan"},
		{"app.apk: 3 of 4 methods", "not a plan"},
		{"<!doctype html>\n<html lang=en><meta charset=utf-8>", "not a plan"},
		{`{"version":1,"methods":[]}`, "not a plan"},
		{json[:300], "unexpected EOF"},
		{xml[:300], "line 4"},
		{json + json, "follows"},
		{strings.Replace(json, `"version":1`, `"version":2`, 1), "version 2"},
		{strings.Replace(xml, `version="1" `, `version="2" `, 1), "version 2"},
		{strings.Replace(json, `"arg1"`, `"arg1\tx"`, 1), "is not a path"},
		{`{"version":1,"fingerprint":"f00d","methods":[]}`, "--method"},
	} {
		if _, err := readText(t, c[0]); err == nil || !strings.Contains(err.Error(), c[1]) || !strings.Contains(err.Error(), "dexwright offload") {
			t.Errorf("%.40q gives %v, want %q and the cure", c[0], err, c[1])
		}
	}
}
