package gradle

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

const (
	teamPassword   = "team-s3cret-7741"
	uploadPassword = "upload-s3cret-9063"

	cart = "com.example.shop.Cart"
)

// A shop is a copy of testdata/shop, in dir/shop. Its keys, its build cache and the file "arguments" are in dir.
type shop struct {
	daemon     *daemon
	dir, root  string
	repository string
	properties []string
}

func newShop(t *testing.T, d *daemon, android, binary, repository string) *shop {
	t.Helper()
	s := &shop{daemon: d, dir: t.TempDir(), repository: repository}
	for alias, password := range map[string]string{"team": teamPassword, "upload": uploadPassword} {
		testapks.Run(t, "keytool", "-genkeypair", "-keystore", filepath.Join(s.dir, alias+".keystore"), "-storepass", password,
			"-alias", alias, "-keyalg", "RSA", "-dname", "CN="+alias)
		d.variables = append(d.variables, strings.ToUpper(alias)+"_PASSWORD="+password)
	}
	spy := filepath.Join(s.dir, "dexwright")
	script := "#!/bin/sh\necho \"$@\" >>\"${0%/*}/arguments\"\nexec '" + binary + "' \"$@\"\n"
	if err := os.WriteFile(spy, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	s.properties = []string{
		"-Pagp=" + android, "-Pdexwright.binary=" + spy, "-Partrun=" + testapks.Tool(t, "artrun"),
		"-Pframework=" + filepath.Join(testapks.Android(t), "framework.dex"),
	}
	s.checkOut(t, "shop")
	return s
}

// checkOut makes a fresh copy of the project, in which the later builds run.
func (s *shop) checkOut(t *testing.T, name string) {
	t.Helper()
	s.root = filepath.Join(s.dir, name)
	for to, from := range map[string]string{"": "testdata/shop", "android": "../android", "dexwright-maven": s.repository} {
		if err := os.CopyFS(s.path(to), os.DirFS(from)); err != nil {
			t.Fatal(err)
		}
	}
}

func (s *shop) path(name string) string { return filepath.Join(s.root, name) }

func (s *shop) build(t *testing.T, args ...string) buildLog {
	t.Helper()
	return s.daemon.run(t, s.root, slices.Concat(s.properties, args)...)
}

// files returns the count files that match a pattern.
func (s *shop) files(t *testing.T, pattern string, count int) []string {
	t.Helper()
	paths, err := filepath.Glob(s.path(pattern))
	if err != nil || len(paths) != count {
		t.Fatalf("%s matches %v (%v), want %d files", pattern, paths, err, count)
	}
	return paths
}

// checkApp builds the module with flavours, splits, R8 and a signing config.
func (s *shop) checkApp(t *testing.T, thoroughly bool) {
	tasks := []string{
		":app:connectedFreeDebugAndroidTest", ":app:dexwrightReportFreeDebug", ":app:dexwrightCheckFreeDebug",
		":app:assemblePaidRelease", ":app:dexwrightOffloadPaidRelease",
	}
	cacheable := []string{
		":app:dexwrightInstrumentFreeDebug", ":app:dexwrightSignFreeDebugTestApk",
		":app:dexwrightInstrumentPaidRelease", ":app:dexwrightOffloadPaidRelease",
	}
	s.build(t, tasks...).wantOutcome(t, "", cacheable...)
	s.checkTested(t)
	s.checkMinified(t)

	again := s.build(t, tasks...)
	wantText(t, "the second build", string(again), "Configuration cache entry reused")
	again.wantOutcome(t, "UP-TO-DATE", cacheable...)
	if !thoroughly {
		return
	}

	s.checkOut(t, "elsewhere")
	s.build(t, tasks...).wantOutcome(t, "FROM-CACHE", cacheable...)
	s.checkTested(t)

	log, err := s.daemon.try(t, s.root, slices.Concat(s.properties,
		[]string{"--debug", "-Pupload", "-Pleast=lines=100", ":app:connectedFreeDebugAndroidTest", ":app:dexwrightCheckFreeDebug"})...)
	if err == nil {
		t.Error("the build passed with too little coverage")
	}
	wantText(t, "the build with too little coverage", string(log), "Execution failed for task ':app:dexwrightCheckFreeDebug'")
	wantSigner(t, "upload", s.files(t, "app/build/installed/*.apk", 2)...)
	if err := os.WriteFile(filepath.Join(s.dir, "debug.log"), []byte(log), 0o600); err != nil {
		t.Fatal(err)
	}
	wantText(t, "the binary's arguments", read(t, filepath.Join(s.dir, "arguments")), "team.keystore", "upload.keystore")
	wantNoPasswords(t, s.dir)
	wantNoPasswords(t, s.daemon.dir)

	// The APKs with and without probes have the same place.
	s.build(t, "-Pdexwright.enabled=false", ":app:assemblePaidRelease")
	for _, apk := range s.files(t, "app/build/outputs/apk/paid/release/*.apk", 2) {
		wantUntouched(t, apk)
	}
}

// checkTested judges what the stand-in for a device was given, and the report on its run.
func (s *shop) checkTested(t *testing.T) {
	app, tests := s.path("app/build/installed/app-free-x86_64-debug.apk"), s.path("app/build/installed/tests.apk")
	wantProbed(t, app, cart)
	wantSigner(t, "team", app, tests)
	lcov := s.files(t, "app/build/reports/dexwright/freeDebug/report/*.info", 1)[0]
	// Cart.add ran, and Cart.remove did not.
	wantText(t, lcov, read(t, lcov), s.path("android/app/com/example/shop/Cart.java"), "\nDA:13,1\n", "\nDA:17,0\n")
	s.files(t, "app/build/reports/dexwright/freeDebug/report/index.html", 1)
}

func (s *shop) checkMinified(t *testing.T) {
	_, rest, _ := strings.Cut(read(t, s.path("app/build/outputs/mapping/paidRelease/mapping.txt")), "\n"+cart+" -> ")
	renamed, _, _ := strings.Cut(rest, ":")
	if renamed == "" || renamed == cart {
		t.Fatalf("R8 named %s %q, so the mapping would not be needed", cart, renamed)
	}
	splits := s.files(t, "app/build/outputs/apk/paid/release/*.apk", 2)
	for _, apk := range splits {
		wantProbed(t, apk, renamed)
	}
	wantSigner(t, "team", splits...)
	wantVerified(t, splits[0])
}

// checkDynamicFeature builds the modules that have no settings, and so use the debug key.
func (s *shop) checkDynamicFeature(t *testing.T) {
	log := s.build(t, ":feature:connectedDebugAndroidTest", ":base:dexwrightCollectDebugBundle", ":base:dexwrightReportDebugBundle",
		":base:bundleDebug", ":base:assembleDebug", ":base:assembleRelease")
	if strings.Contains(string(log), "cannot be installed") {
		t.Error("the build advises making APKs from the bundle by hand")
	}

	base, feature := s.files(t, "feature/build/installed/base-master*", 1)[0], s.files(t, "feature/build/installed/feature-*", 1)[0]
	wantProbed(t, base, cart, "com.example.shop.Shop")
	wantProbed(t, feature, "com.example.gifts.Wrap")
	whole := s.files(t, "base/build/outputs/apk/debug/*.apk", 1)[0]
	wantProbed(t, whole, cart, "com.example.shop.Shop")
	wantSigner(t, "Android Debug", base, feature, whole, s.path("feature/build/installed/tests.apk"))
	xml := s.files(t, "base/build/reports/dexwright/debugBundle/report/*.xml", 1)[0]
	wantText(t, xml, read(t, xml), `<sourcefile name="Wrap.java">`, `<line nr="8" mi="0"`, `<line nr="10" mi="2" ci="0"`)

	bundle := s.path("base/build/outputs/bundle/debug/base-debug.aab")
	wantText(t, bundle, testapks.Run(t, "unzip", "-Z1", bundle), "dexwright/probes.map")

	wantUntouched(t, s.files(t, "base/build/outputs/apk/release/*.apk", 1)[0])
}
