package serve

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/testapks/fixture"
)

func TestValuesAreThoseOfEveryPhone(t *testing.T) {
	assets := func(names ...string) (files []fixture.File) {
		for _, name := range names {
			files = append(files, fixture.File{Name: "assets/" + name, Data: []byte(name)})
		}
		return files
	}
	const public = `<public type="string" name="a" id="0x7f010000"/><public type="integer" name="n" id="0x7f020000"/>`
	source := fixture.App{
		Base: fixture.Module{
			Values: public + `<string name="a">é</string><string name="alias">@string/a</string><integer name="n">-2</integer>`,
			Files:  assets("top", "a/z", "a/é", "a/B", "a/b/c", "a/b/d", "images/x", "levels/1", "maps/m#tcf_astc/x"),
		},
		Splits: []fixture.Module{{Name: "feature", Files: assets("levels/2", "extra/1")}},
	}
	want := map[string]string{"text/2130771968": "é", "int/2130837504": "-2", "list/a": "B/b/z/é", "list/a/b": "c/d"}
	for _, path := range []string{source.Folder(t), source.Bundle(t)} {
		app, err := apk.Open(path)
		check(t, err)
		got := map[string]string{}
		check(t, addConstants(got, app))
		addLists(got, app)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", app.Kind(), diff)
		}
		check(t, app.Close())
	}
}
