package gradle

import (
	"path/filepath"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

func TestPlugin(t *testing.T) {
	daemons := map[string]*daemon{"8": newDaemon(t, "8"), "9": newDaemon(t, "9")}
	cache := filepath.Dir(testapks.Gradle(t))
	dir := t.TempDir()
	binary, repository := filepath.Join(dir, "dexwright"), filepath.Join(dir, "maven")
	testapks.Run(t, "go", "build", "-o", binary, "github.com/dexwright/dexwright/cmd/dexwright")

	plugin := func(t *testing.T, args ...string) buildLog {
		t.Helper()
		return daemons["9"].run(t, "../../gradle", append(args, "--project-cache-dir", filepath.Join(dir, "cache"),
			"-PbuildDirectory="+filepath.Join(dir, "build"), "-PrepositoryDir="+repository)...)
	}
	plugin(t, "validatePlugins", "publish")

	for _, versions := range []struct{ gradle, android string }{{"9", "9.0.0"}, {"8", "8.5.2"}} {
		t.Run("TestKit on Gradle "+versions.gradle, func(t *testing.T) {
			if versions.gradle == "8" && !testapks.Everything() {
				t.Skip("only make test-everything runs this")
			}
			testapks.Tool(t, "artrun")
			testapks.Tool(t, "apksigner")
			program, err := filepath.EvalSymlinks(daemons[versions.gradle].program)
			if err != nil {
				t.Fatal(err)
			}
			plugin(t, "test", "-Pdexwright.test.binary="+binary, "-Pdexwright.test.cache="+cache,
				"-Pdexwright.test.gradle="+filepath.Dir(filepath.Dir(program))).wantOutcome(t, "", ":test")
		})
		t.Run("AGP "+versions.android, func(t *testing.T) {
			s := newShop(t, daemons[versions.gradle], versions.android, binary, repository)
			s.checkApp(t, versions.gradle == "9" || testapks.Everything())
			if versions.gradle == "8" || testapks.Everything() {
				s.checkDynamicFeature(t)
			}
		})
	}
}
