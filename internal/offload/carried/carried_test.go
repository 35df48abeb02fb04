package carried

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestVersion1(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.plan")
	if err != nil {
		t.Fatal(err)
	}
	text := string(data)
	want := &Plan{
		Build: [16]byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, Server: DefaultAddress, Decide: "auto", Device: map[string]string{"name": "a phone"},
		Methods: []Method{{
			Name: "Lcom/x/A;->f([I)V", Static: true, MainThread: true, Native: true, Reads: []string{"Lcom/x/A;->n:I", "arg0[]"},
			Writes: []string{"arg0[]"}, Remade: []string{"libraries"}, Libraries: []string{"libx.so"}, Awaits: []string{"Lcom/x/B;"},
		}, {Name: "Lcom/x/A;->g()I"}},
		Left: []Left{{"Lcom/x/A;-><init>()V", "it is a constructor"}},
	}
	if got, err := Parse(text); err != nil || !cmp.Equal(want, got) {
		t.Errorf("%v\n%s", err, cmp.Diff(want, got))
	}
	if got := want.Text(); got != text {
		t.Errorf("it is written as\n%s", got)
	}
	for damaged, message := range map[string]string{
		"":                 "not a plan",
		text[:25]:          "cut short",
		text[:len(text)-3]: "line 13",
		strings.Replace(text, "\t1\n", "\t2\n", 1):      `version "2"`,
		strings.Replace(text, "0f\n", "\n", 1):          "line 2",
		strings.Replace(text, "device\t", "reads\t", 1): "line 5",
	} {
		if _, err := Parse(damaged); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%q gives %v, want %s", damaged, err, message)
		}
	}
}

func TestSecretInAFile(t *testing.T) {
	file, long := filepath.Join(t.TempDir(), "secret"), strings.Repeat("x", 32)
	for _, c := range []struct{ content, secret, notice string }{
		{long, long, ""}, {long + "\r\n", long, ""}, {"abc\n", "abc", "short"}, {"\n", "", ""}, {strings.Repeat(long, 200), "", ""},
	} {
		if err := os.WriteFile(file, []byte(c.content), 0o600); err != nil {
			t.Fatal(err)
		}
		secret, notice, err := Secret(file)
		if string(secret) != c.secret || (err != nil) != (c.secret == "") || (notice == "") != (c.notice == "") || !strings.Contains(notice, c.notice) {
			t.Errorf("%.40q gives %q, %q, %v", c.content, secret, notice, err)
		}
	}
}

func TestDefaultSecretIsMadeOnce(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	first, notice, err := Secret("")
	again, _, _ := Secret("")
	if err != nil || len(first) < 32 || !bytes.Equal(first, again) || !strings.Contains(notice, home) {
		t.Fatalf("%q, then %q: %s, %v", first, again, notice, err)
	}
	_, file, _ := strings.Cut(notice, home)
	if info, err := os.Stat(home + file); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file: %v, %v", info, err)
	}
}
