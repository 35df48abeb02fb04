package apk_test

import (
	"bytes"
	"crypto/elliptic"
	"encoding/binary"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

// verify has two independent tools check an APK's signature, and a third its
// alignment. It returns the schemes that apksigner used, and the signer's digest.
func verify(t *testing.T, path string) (schemes, signer string) {
	t.Helper()
	testapks.Run(t, "zipalign", "-c", "-p", "4", path)
	// This one complains on standard error, and exits with 0 regardless.
	second, err := exec.Command(testapks.Tool(t, "apkverifier"), path).CombinedOutput()
	if err != nil || bytes.Contains(second, []byte("Verification failed")) || !bytes.Contains(second, []byte("scheme used: v3")) {
		t.Errorf("apkverifier: %v\n%s", err, second)
	}
	report := testapks.Run(t, "apksigner", "verify", "-v", "--print-certs", path)
	for _, m := range regexp.MustCompile(`Verified using (v\d) .*: true`).FindAllStringSubmatch(report, -1) {
		schemes += m[1]
	}
	return schemes, regexp.MustCompile(`certificate SHA-256 digest: \w+`).FindString(report)
}

func TestCorpus(t *testing.T) {
	key := rsaKey(t)
	for _, c := range testapks.Corpus(t) {
		if filepath.Ext(c.Name) != ".apk" {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			app := open(t, c.Path)
			app.Prepare(t.Context(), key)
			touchDex(t, app)
			app.Parts()[0].SetFile("assets/added", []byte("added"))
			output := write(t, app, key)
			verify(t, output)
			sameEntries(t, c.Path, output)
		})
	}
}

func TestSchemesFollowMinSDK(t *testing.T) {
	for _, c := range []struct {
		minSDK          int
		curve           elliptic.Curve // nil for RSA
		schemes, digest string
	}{
		{17, nil, "v1v2v3", "SHA1"},
		{18, elliptic.P256(), "v1v2v3", "SHA-256"},
		{21, nil, "v1v2v3", "SHA-256"},
		{23, elliptic.P384(), "v1v2v3", "SHA-256"},
		{24, nil, "v2v3", ""},
		{30, nil, "v3", ""},
		{30, elliptic.P521(), "v3", ""},
	} {
		t.Run(fmt.Sprintf("%d EC=%t", c.minSDK, c.curve != nil), func(t *testing.T) {
			t.Parallel()
			key := rsaKey(t)
			if c.curve != nil {
				key = ecKey(t, c.curve)
			}
			output := write(t, open(t, fixture.App{MinSDK: strconv.Itoa(c.minSDK)}.APK(t)), key)
			// From API 28 on only v3 is needed, and versions of apksigner differ in whether they go on to v2.
			if schemes, _ := verify(t, output); schemes != c.schemes && (c.schemes != "v3" || schemes != "v2v3") {
				t.Errorf("verified with %s, want %s", schemes, c.schemes)
			}
			var digest string
			if m := regexp.MustCompile(`(\S+)-Digest:`).FindSubmatch(entries(t, output)["META-INF/MANIFEST.MF"].Data); m != nil {
				digest = string(m[1])
			}
			equal(t, "v1 digest", digest, c.digest)
		})
	}
}

func TestECKeyBeforeAPI18IsRefused(t *testing.T) {
	dir := t.TempDir()
	err := open(t, fixture.App{MinSDK: "17"}.APK(t)).Write(t.Context(), filepath.Join(dir, "out.apk"), ecKey(t, elliptic.P256()))
	refused(t, err, "minSdk is 17", "RSA key")
	equal(t, "files left", filesIn(t, dir), nil)
}

func TestStrippingTheSigningBlockIsNoticed(t *testing.T) {
	output := write(t, open(t, testapks.Sample(t)), rsaKey(t))
	stripped := tempFile(t, "stripped.apk", fixture.Zip(t, fixture.ReadZip(t, output)))
	report, err := exec.Command(testapks.Tool(t, "apksigner"), "verify", stripped).CombinedOutput()
	if err == nil || !bytes.Contains(report, []byte("Signature stripped?")) {
		t.Errorf("apksigner gave %v, want a complaint about stripping:\n%s", err, report)
	}
}

// withMetaInf is an app with an old signature among files that belong to the app.
func withMetaInf(t *testing.T) (path string, own, signature []string) {
	own = []string{
		"META-INF/services/kotlinx.coroutines.CoroutineExceptionHandler", "META-INF/app_release.kotlin_module",
		"META-INF/nested/KEEP.RSA", "META-INF/nested/MANIFEST.MF", "assets/KEEP.SF",
		"assets/" + strings.Repeat("ünïcode ", 40),
	}
	signature = []string{"META-INF/MANIFEST.MF", "META-INF/OLD.SF", "META-INF/OLD.RSA", "META-INF/old.ec", "META-INF/OLD.DSA", "META-INF/SIG-X", "stamp-cert-sha256"}
	files := []fixture.File{{Name: "assets/folder/"}}
	for _, name := range slices.Concat(own, signature) {
		files = append(files, fixture.File{Name: name, Data: []byte("old")})
	}
	return sampleWith(t, files...), own, signature
}

func TestOnlyTheOldSignatureLeavesMetaInf(t *testing.T) {
	input, own, signature := withMetaInf(t)
	output := write(t, open(t, input), rsaKey(t))
	got := entries(t, output)
	listed := strings.ReplaceAll(string(got["META-INF/MANIFEST.MF"].Data), "\r\n ", "")
	for _, name := range own {
		if string(got[name].Data) != "old" || !strings.Contains(listed, "Name: "+name+"\r\n") {
			t.Errorf("%s is lost or unsigned", name)
		}
	}
	for _, name := range signature {
		if string(got[name].Data) == "old" {
			t.Errorf("%s is left of the old signature", name)
		}
	}
	t.Run("verifies", func(t *testing.T) { verify(t, output) })
}

func TestUnsignedOutput(t *testing.T) {
	input, _, signature := withMetaInf(t)
	output := write(t, open(t, write(t, open(t, input), rsaKey(t))), nil)
	got := entries(t, output)
	for _, name := range append(signature, "META-INF/CERT.SF", "META-INF/CERT.RSA") {
		if _, ok := got[name]; ok {
			t.Errorf("the unsigned output has %s", name)
		}
	}
	if bytes.Contains(readFile(t, output), []byte("APK Sig Block 42")) {
		t.Error("the unsigned output has a signing block")
	}
}

func TestSigningBlockEndsAtTheDirectory(t *testing.T) {
	data := readFile(t, write(t, open(t, testapks.Sample(t)), rsaKey(t)))
	directory := binary.LittleEndian.Uint32(data[len(data)-6:])
	equal(t, "bytes around the directory's start", string(data[directory-16:directory+4]), "APK Sig Block 42PK\x01\x02")
}

func TestLineBreakInANameIsRefusedForV1(t *testing.T) {
	app := open(t, sampleWith(t, fixture.File{Name: "assets/Icon\r"}))
	refused(t, app.Write(t.Context(), filepath.Join(t.TempDir(), "out.apk"), rsaKey(t)), "line break", "rename")
}

func TestAppAndItsTestAPKShareTheDefaultSigner(t *testing.T) {
	inputs := []string{testapks.Sample(t), testapks.App(t, "appium-uiautomator2-server-debug-androidTest.apk")}
	emptyHome(t)
	var signers []string
	for _, input := range inputs {
		key, err := apk.LoadKey(apk.KeyOptions{})
		check(t, err)
		_, signer := verify(t, write(t, open(t, input), key))
		signers = append(signers, signer)
	}
	if signers[0] == "" || signers[0] != signers[1] {
		t.Errorf("signers %q, want one", signers)
	}
}
