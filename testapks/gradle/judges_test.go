package gradle

import (
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

// wantProbed checks which of an APK's classes use the runtime, by dexdump's listing. It ignores the generated R.
func wantProbed(t *testing.T, apk string, want ...string) {
	t.Helper()
	var got []string
	for _, class := range strings.Split(testapks.Run(t, "dexdump", "-d", apk), "Class descriptor  : 'L")[1:] {
		name, code, _ := strings.Cut(class, ";")
		if !strings.HasPrefix(name, "dexwright/") && !strings.HasSuffix(name, "/R") && strings.Contains(code, "Ldexwright/") {
			got = append(got, strings.ReplaceAll(name, "/", "."))
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("%s has probes in %v, want %v", apk, got, want)
	}
}

func wantUntouched(t *testing.T, apk string) {
	t.Helper()
	if strings.Contains(testapks.Run(t, "unzip", "-Z1", apk)+testapks.Run(t, "dexdump", "-d", apk), "dexwright/") {
		t.Errorf("%s has something of dexwright's", apk)
	}
}

// wantSigner checks that apksigner accepts each APK, with one signer of that common name.
func wantSigner(t *testing.T, name string, apks ...string) {
	t.Helper()
	var digests []string
	for _, apk := range apks {
		printed := testapks.Run(t, "apksigner", "verify", "--print-certs", apk)
		if !regexp.MustCompile(`Signer #1 certificate DN: .*CN=`+name+`\b`).MatchString(printed) || strings.Contains(printed, "Signer #2") {
			t.Errorf("%s is not signed by %s alone:\n%s", apk, name, printed)
		}
		digests = append(digests, regexp.MustCompile(`SHA-256 digest: \w+`).FindString(printed))
	}
	if len(slices.Compact(digests)) != 1 {
		t.Errorf("%v have different certificates", apks)
	}
}

func wantVerified(t *testing.T, apk string) {
	t.Helper()
	if printed := testapks.Run(t, "artverify", apk); regexp.MustCompile(`(?m)^HARD`).MatchString(printed) {
		t.Errorf("ART rejects %s:\n%s", apk, printed)
	}
}

func wantText(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, text[max(0, len(text)-3000):])
		}
	}
}

// wantNoPasswords searches every file below dir, and inside the build cache's entries.
func wantNoPasswords(t *testing.T, dir string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text := read(t, path)
		if filepath.Base(filepath.Dir(path)) == "build-cache" && strings.HasPrefix(text, "\x1f\x8b") {
			text = gunzip(t, text)
		}
		if strings.Contains(text, teamPassword) || strings.Contains(text, uploadPassword) {
			t.Errorf("%s holds a password", path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func gunzip(t *testing.T, packed string) string {
	t.Helper()
	r, err := gzip.NewReader(strings.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	var text bytes.Buffer
	if _, err := text.ReadFrom(r); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
