package rewrite

import (
	"path/filepath"
	"testing"

	"github.com/dexwright/dexwright/apk"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/testapks/opened"
)

func try(t *testing.T, path string, o Options) (out string, result *Result, err error) {
	t.Helper()
	app := opened.App(t, path)
	out = filepath.Join(t.TempDir(), "out"+app.Ext())
	result, err = Run(t.Context(), app, out, o)
	return out, result, err
}

func run(t *testing.T, path string, o Options) (string, *Result) {
	t.Helper()
	out, result, err := try(t, path, o)
	if err != nil {
		t.Fatal(err)
	}
	return out, result
}

func filesOf(t *testing.T, part *apk.Part) (files []*dexfmt.File) {
	t.Helper()
	for _, name := range part.DexNames() {
		data, err := part.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		parsed, err := dexfmt.Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, parsed...)
	}
	return files
}

func classesOf(t *testing.T, path string) map[string]*dexfmt.Class {
	t.Helper()
	classes := map[string]*dexfmt.Class{}
	for _, file := range filesOf(t, opened.App(t, path).Parts()[0]) {
		for _, class := range file.Classes {
			classes[file.Pool.Type(class.Type)] = class
		}
	}
	return classes
}

func codeOf(t *testing.T, m *dexfmt.Method) *dexfmt.Code {
	t.Helper()
	code := new(dexfmt.Code)
	if err := m.Decode(code); err != nil {
		t.Fatal(err)
	}
	return code
}

// buildDex returns a file with a class of each name. Each has a static method f(I)V with the code that fill gives.
func buildDex(t *testing.T, version int, fill func(class string, c *dexfmt.Code), names ...string) []byte {
	t.Helper()
	pool := new(dexfmt.Pool)
	file := dexfmt.File{Version: version, Pool: pool}
	for _, name := range names {
		class := &dexfmt.Class{
			Pool: pool, Type: pool.AddType(name), Access: dexfmt.Public, Super: pool.AddType("Ljava/lang/Object;"), SourceFile: dexfmt.NoString,
			Methods: []dexfmt.Method{{ID: pool.AddMethod(name, "f", "V", "I"), Access: dexfmt.Public | dexfmt.Static}},
		}
		code := dexfmt.Code{Pool: pool, Registers: 1, Ins: 1}
		if fill != nil {
			fill(name, &code)
		}
		code.Insns = append(code.Insns, dexfmt.Insn{Op: dexfmt.ReturnVoid})
		if err := class.Methods[0].SetCode(&code); err != nil {
			t.Fatal(err)
		}
		file.Classes = append(file.Classes, class)
	}
	images, err := file.Encode()
	if err != nil || len(images) != 1 {
		t.Fatalf("%d files, %v", len(images), err)
	}
	return images[0].Data
}
