package apk_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

const internet = "android.permission.INTERNET"

func requestInternet(t *testing.T, input string, want bool) (output string) {
	t.Helper()
	app := open(t, input)
	for _, want := range []bool{want, false} {
		added, err := app.Parts()[0].RequestPermission(internet)
		check(t, err)
		equal(t, "added", added, want)
	}
	return write(t, app, nil)
}

// checkRequest compares what aapt makes of two manifests, which must differ by the request alone.
func checkRequest(t *testing.T, before, after string) {
	t.Helper()
	for _, dump := range [][]string{{"aapt", "dump", "xmltree", "", "AndroidManifest.xml"}, {"aapt2", "dump", "xmltree", "", "--file", "AndroidManifest.xml"}} {
		dump[3] = before
		old := testapks.Run(t, dump[0], dump[1:]...)
		dump[3] = after
		head, rest, _ := strings.Cut(testapks.Run(t, dump[0], dump[1:]...), "E: uses-permission")
		lines := strings.SplitN(rest, "\n", 3)
		if len(lines) < 3 || !strings.Contains(lines[1], `(0x01010003)="`+internet+`"`) {
			t.Fatalf("%s finds no request in %.300s", dump[0], rest)
		}
		equal(t, dump[0]+"'s other lines", strings.TrimRight(head, " ")+lines[2], old)
	}
	if listed := testapks.Run(t, "aapt", "dump", "permissions", after); !strings.Contains(listed, "uses-permission: name='"+internet+"'\n") {
		t.Errorf("aapt lists:\n%s", listed)
	}
}

func TestPermissionInAnAPK(t *testing.T) {
	// The fixture's manifest has no android:name, and aapt and aapt2 made the other two.
	for _, input := range []string{fixture.App{Base: fixture.Module{Dex: texts("code")}}.APK(t), testapks.App(t, "com.politedroid_4.apk"), testapks.Sample(t)} {
		checkRequest(t, input, requestInternet(t, input, true))
	}
	has := testapks.App(t, "ApiDemos-debug.apk")
	equal(t, "the manifest", entries(t, requestInternet(t, has, false))["AndroidManifest.xml"].Data, entries(t, has)["AndroidManifest.xml"].Data)
	_, err := open(t, has).Parts()[0].RequestPermission("two words")
	refused(t, err, "two words")
}

func TestPermissionInABundle(t *testing.T) {
	converted := func(bundle string) string {
		files, dir := entries(t, bundle), t.TempDir()
		proto := fixture.WriteZip(t, filepath.Join(dir, "proto.apk"), []fixture.File{
			{Name: "AndroidManifest.xml", Data: files["base/manifest/AndroidManifest.xml"].Data}, {Name: "resources.pb", Data: files["base/resources.pb"].Data},
		})
		testapks.Run(t, "aapt2", "convert", "-o", filepath.Join(dir, "binary.apk"), proto)
		return filepath.Join(dir, "binary.apk")
	}
	input := fixture.App{Base: fixture.Module{Dex: texts("code")}}.Bundle(t)
	output := requestInternet(t, input, true)
	if listed := testapks.Run(t, "aapt2", "dump", "permissions", converted(output)); !strings.Contains(listed, "uses-permission: name='"+internet+"'\n") {
		t.Errorf("aapt2 lists:\n%s", listed)
	}
	before, after := testapks.Run(t, "aapt2", "dump", "badging", converted(input)), testapks.Run(t, "aapt2", "dump", "badging", converted(output))
	equal(t, "the rest", strings.Replace(after, "uses-permission: name='"+internet+"'\n", "", 1), before)
}
