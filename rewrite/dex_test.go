package rewrite

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/rewrite/internal/runtimedex"
	"github.com/dexwright/dexwright/testapks/fixture"
	"github.com/dexwright/dexwright/testapks/opened"
)

// layout shows the version and classes of each dex file of each part. The runtime's classes show as one R.
func layout(t *testing.T, path string) string {
	t.Helper()
	var parts []string
	for _, part := range opened.App(t, path).Parts() {
		var files []string
		for _, file := range filesOf(t, part) {
			names, runtime := "", ""
			for _, class := range file.Classes {
				if name := file.Pool.Type(class.Type); runtimedex.Owns(name) {
					runtime = "R"
				} else {
					names += name[1:2]
				}
			}
			files = append(files, fmt.Sprint(file.Version, ":", names, runtime))
		}
		parts = append(parts, strings.Join(files, " "))
	}
	return strings.Join(parts, " | ")
}

func TestEachContainerGetsOneRuntime(t *testing.T) {
	app := fixture.App{
		Base:   fixture.Module{Dex: [][]byte{buildDex(t, 38, nil, "LA;"), buildDex(t, 39, nil, "LB;")}},
		Splits: []fixture.Module{{Name: "feature", Dex: [][]byte{buildDex(t, 37, nil, "LF;")}}},
	}
	for _, path := range []string{app.Folder(t), app.APKS(t), app.XAPK(t), app.Bundle(t)} {
		out, _ := run(t, path, Options{})
		if got := layout(t, out); got != "38:A 39:B 35:R | 37:F" {
			t.Errorf("%s became %s", path, got)
		}
		if got := fmt.Sprint(probedNames(t, out)); got != "[LA; LB; LF;]" {
			t.Errorf("%s: the base's map has %s", path, got)
		}
		banks := map[string]bool{}
		for _, part := range opened.App(t, out).Parts() {
			for _, file := range filesOf(t, part) {
				if class := file.Classes[0]; !runtimedex.Owns(file.Pool.Type(class.Type)) {
					banks[file.Pool.FieldName(dexfmt.FieldID(codeOf(t, &class.Methods[0]).Insns[0].Ref))] = true
				}
			}
		}
		if len(banks) != 3 {
			t.Errorf("%s: the three files count in %v", path, banks)
		}
	}
}

func TestBaseWithoutCodeIsRefused(t *testing.T) {
	app := fixture.App{Splits: []fixture.Module{{Name: "feature", Dex: [][]byte{buildDex(t, 35, nil, "LF;")}}}}
	if _, _, err := try(t, app.Folder(t), Options{}); err == nil || !strings.Contains(err.Error(), "would not load the runtime") {
		t.Errorf("got %v", err)
	}
	if _, _, err := try(t, fixture.App{}.APK(t), Options{}); err == nil || !strings.Contains(err.Error(), "no bytecode") {
		t.Errorf("got %v", err)
	}
}

// fullDex has the classes A to H, which between them use every field index.
func fullDex(t *testing.T) []byte {
	return buildDex(t, 37, func(class string, c *dexfmt.Code) {
		for i := range 1 << 13 {
			c.Insns = append(c.Insns, dexfmt.Insn{Op: dexfmt.Sget, Ref: uint32(c.Pool.AddField(class, fmt.Sprint("f", i), "I"))})
		}
	}, "LA;", "LB;", "LC;", "LD;", "LE;", "LF;", "LG;", "LH;")
}

func TestFullFilesSpill(t *testing.T) {
	full, other := fullDex(t), buildDex(t, 35, nil, "LZ;")
	for _, c := range []struct {
		minSDK string
		dex    [][]byte
		want   string
	}{
		{"21", [][]byte{full, other}, "37:ABCDEFG 37:H 35:Z 35:R"},
		{"19", [][]byte{other, full}, "35:ZR 37:ABCDEFG 37:H"},
	} {
		out, _ := run(t, fixture.App{MinSDK: c.minSDK, Base: fixture.Module{Dex: c.dex}}.APK(t), Options{})
		if got := layout(t, out); got != c.want {
			t.Errorf("minSdk %s: got %s, want %s", c.minSDK, got, c.want)
		}
	}
	_, _, err := try(t, fixture.App{MinSDK: "19", Base: fixture.Module{Dex: [][]byte{full}}}.APK(t), Options{})
	if err == nil || !strings.Contains(err.Error(), "classes.dex: too full") {
		t.Errorf("a full first dex with minSdk 19: %v", err)
	}
}

func TestUnselectedFilesKeepTheirBytes(t *testing.T) {
	library := buildDex(t, 35, nil, "Lkotlin/K;")
	out, _ := run(t, fixture.App{Base: fixture.Module{Dex: [][]byte{library, buildDex(t, 35, nil, "LA;")}}}.APK(t), Options{AppOnly: true})
	if string(fixture.DexOf(t, out)) != string(library) {
		t.Error("classes.dex changed")
	}
}

func TestBaselineProfileMovesFollowTheClasses(t *testing.T) {
	dex, err := readDex(opened.App(t, zipOf(t, fullDex(t))))
	if err != nil {
		t.Fatal(err)
	}
	d := dex[0]
	pool := d.files[0].Pool
	class := d.files[0].Classes[0]
	code := codeOf(t, &class.Methods[0])
	code.Insns[0].Ref = uint32(pool.AddField("L0;", "first", "I"))
	code.Insns = append(code.Insns, codeOf(t, &class.Methods[0]).Insns...)
	if d.changed = true; class.Methods[0].SetCode(code) != nil || d.encode() != nil || len(d.moves) != 2 {
		t.Fatalf("%d moves", len(d.moves))
	}
	var moved []string
	for i, move := range d.moves {
		files, err := dexfmt.Parse(d.images[i].Data)
		if err != nil {
			t.Fatal(err)
		}
		for old, index := range move.Methods {
			if index < 0 {
				continue
			}
			name := pool.MethodName(dexfmt.MethodID(old))
			if got := files[0].Pool.MethodName(dexfmt.MethodID(index)); got != name {
				t.Errorf("%s became %s", name, got)
			}
			moved = append(moved, fmt.Sprint(name[1:2], i))
		}
	}
	if got := strings.Join(moved, " "); got != "A0 B0 C0 D0 E0 F0 G0 H1" {
		t.Error(got)
	}
}
