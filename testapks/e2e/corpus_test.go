package e2e

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
)

// verdicts returns the kind and place of each HARD and LOCK line of one of ART's verifiers.
func verdicts(t *testing.T, verifier, app string) map[string]string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), testapks.Tool(t, verifier), app).Output()
	var exit *exec.ExitError
	if err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) || !strings.Contains(string(output), "methods=") {
		t.Fatalf("%s %s: %v\n%.2000s", verifier, app, err, output)
	}
	found := map[string]string{}
	for line := range strings.Lines(string(output)) {
		if fields := strings.SplitN(line, "\t", 3); fields[0] == "HARD" || fields[0] == "LOCK" {
			found[fields[0]+" "+fields[1]] = fields[2]
		}
	}
	return found
}

func checkVerifiers(t *testing.T, original string, instrumented ...string) {
	t.Helper()
	for _, verifier := range []string{"artverify", "artverify14"} {
		var before map[string]string
		for _, app := range instrumented {
			for place, message := range verdicts(t, verifier, app) {
				if before == nil {
					before = verdicts(t, verifier, original)
				}
				if _, old := before[place]; !old {
					t.Errorf("%s: new %s: %s", verifier, place, message)
				}
			}
		}
	}
}

func testKey(t *testing.T) *apk.Key {
	t.Helper()
	keystore := filepath.Join(t.TempDir(), "test.p12")
	testapks.Run(t, "keytool", "-genkeypair", "-keystore", keystore, "-storepass", "android", "-alias", "test",
		"-keyalg", "RSA", "-keysize", "2048", "-dname", "CN=test")
	key, err := apk.LoadKey(apk.KeyOptions{Keystore: keystore})
	if err != nil {
		t.Fatal(err)
	}
	return key
}

func TestCorpus(t *testing.T) {
	corpus, key := testapks.Corpus(t), testKey(t)
	for _, app := range corpus {
		t.Run(app.Name, func(t *testing.T) {
			t.Parallel()
			out, result := instrument(t, app.Path, rewrite.Options{Key: key})
			t.Logf("probed %d of %d methods with %d counters", result.Rewritten, result.Methods, result.Counters)
			for _, skip := range result.Skipped {
				t.Logf("skipped %s: %s", skip.Method, skip.Reason)
			}
			if result.Methods != app.Methods || result.Rewritten*1000 < app.Methods*999 {
				t.Errorf("probed %d of %d methods, want 99.9%% of %d", result.Rewritten, result.Methods, app.Methods)
			}
			if 4*result.Counters > 16e6 {
				t.Errorf("%d counters take over 16 MB", result.Counters)
			}
			outs := []string{out}
			for _, options := range []rewrite.Options{lazy(atomic), coverage, {Mode: rewrite.Trace}} {
				if !app.InSample() {
					break
				}
				other, result := instrument(t, app.Path, options)
				if outs = append(outs, other); result.Rewritten*1000 < app.Methods*999 {
					t.Errorf("mode %d skipped %v", options.Mode, result.Skipped)
				}
			}
			checkVerifiers(t, app.Path, outs...)
			if app.Methods < 10000 {
				for _, out := range outs {
					checkRecovery(t, app.Path, out)
				}
			}
			if strings.HasSuffix(out, ".apk") {
				testapks.Run(t, "apksigner", "verify", out)
				testapks.Run(t, "zipalign", "-c", "-p", "4", out)
			}
		})
	}
}
