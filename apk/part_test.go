package apk_test

import (
	"errors"
	"io/fs"
	"slices"
	"testing"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

func TestFilesAreListedUnderTheirNamesInAnAPK(t *testing.T) {
	files := []fixture.File{
		{Name: "lib/x86/libx.so", Data: []byte("stored"), Stored: true},
		{Name: "assets/a.txt", Data: []byte("deflated")},
		{Name: "dex/root/a", Data: []byte("ab")},
	}
	built := fixture.App{
		Base:   fixture.Module{Dex: [][]byte{fixture.DexOf(t, testapks.Sample(t))}, Files: files},
		Splits: []fixture.Module{{Name: "feature", Files: []fixture.File{{Name: "assets/other.txt"}}}},
	}
	for _, path := range []string{built.APK(t), built.Bundle(t, fixture.File{Name: "base/native.pb"}, fixture.File{Name: "base/assets/"})} {
		app, err := apk.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer app.Close()
		base := app.Parts()[0]
		base.SetFile("added", []byte("in memory"))
		got := slices.DeleteFunc(base.FileNames(), func(name string) bool { return name == "resources.arsc" || name == "resources.pb" })
		slices.Sort(got)
		if want := []string{"AndroidManifest.xml", "added", "assets/a.txt", "classes.dex", "dex/root/a", "lib/x86/libx.so"}; !slices.Equal(got, want) {
			t.Errorf("%s has %q, want %q", path, got, want)
		}
		for name, want := range map[string]string{"lib/x86/libx.so": "sto", "assets/a.txt": "def", "dex/root/a": "ab", "added": "in "} {
			if head, err := base.ReadHead(name, 3); err != nil || string(head) != want {
				t.Errorf("%s: %s starts with %q, %v", path, name, head, err)
			}
		}
		if _, err := base.ReadHead("missing", 3); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a missing file gave %v", err)
		}
	}
}
