package dexsym

import (
	"bytes"
	"debug/elf"
	"fmt"
	"hash/adler32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/rewrite"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
	"github.com/dexwright/dexwright/testapks/opened"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string, names *mapping.Map) *Index {
	index, err := Read(opened.App(t, path), names)
	check(t, err)
	return index
}

func readDex(t *testing.T, dex []byte) *Index {
	path := filepath.Join(t.TempDir(), "classes.dex")
	check(t, os.WriteFile(path, dex, 0o600))
	return read(t, path, nil)
}

func readMapping(t *testing.T, path string) *mapping.Map {
	names, err := mapping.ReadFile(path)
	check(t, err)
	return names
}

func writeELF(t *testing.T, index *Index, o Options) (table *Table, path string) {
	table, err := index.Table(o)
	check(t, err)
	var out bytes.Buffer
	check(t, table.WriteELF(&out))
	path = filepath.Join(t.TempDir(), "symbols.elf")
	check(t, os.WriteFile(path, out.Bytes(), 0o600))
	return table, path
}

// twins returns a dex file in which p.A.f and p.A.g only return, and p.A.n is native.
func twins(t *testing.T) []byte {
	pool := new(dexfmt.Pool)
	class := &dexfmt.Class{Pool: pool, Type: pool.AddType("Lp/A;"), Super: pool.AddType("Ljava/lang/Object;"), SourceFile: dexfmt.NoString}
	for _, name := range []string{"f", "g"} {
		m := dexfmt.Method{ID: pool.AddMethod("Lp/A;", name, "V"), Access: dexfmt.Static}
		check(t, m.SetCode(&dexfmt.Code{Pool: pool, Registers: len(class.Methods), Insns: []dexfmt.Insn{{Op: dexfmt.ReturnVoid, PC: dexfmt.NoPC}}}))
		class.Methods = append(class.Methods, m)
	}
	class.Methods = append(class.Methods, dexfmt.Method{ID: pool.AddMethod("Lp/A;", "n", "V"), Access: dexfmt.Static | dexfmt.Native})
	images, err := (&dexfmt.File{Version: 35, Pool: pool, Classes: []*dexfmt.Class{class}}).Encode()
	check(t, err)
	return images[0].Data
}

func resum(dex []byte) []byte {
	le.PutUint32(dex[8:], adler32.Checksum(dex[12:]))
	return dex
}

// sharedCode is [twins] with g pointing at the code of f.
func sharedCode(t *testing.T) []byte {
	dex := twins(t)
	methods := readDex(t, dex).Files[0].Methods
	entry := func(m *Method) []byte {
		return []byte{byte(dexfmt.Static), byte(m.Offset-16) | 0x80, byte((m.Offset - 16) >> 7)}
	}
	return resum(bytes.Replace(dex, entry(methods[1]), entry(methods[0]), 1))
}

func TestMethodsThatShareCode(t *testing.T) {
	index := readDex(t, sharedCode(t))
	f := index.Named("p.A.f")[0]
	if got := f.File.At(f.Offset + 1); !slices.Equal(got, []*Method{f, index.Named("p.A.g")[0]}) {
		t.Errorf("got %v, want f and g", got)
	}
	if before, after := f.File.At(f.Offset-1), f.File.At(f.Offset+2); before != nil || after != nil {
		t.Errorf("beside the code are %v and %v", before, after)
	}
	if got := fmt.Sprint(index.Named("p.A.n")[0].Frames(0)[0].File, index.Named("p.A.x")); got != "p/A.java[]" {
		t.Errorf("a native and a missing method gave %s", got)
	}
	table, _ := writeELF(t, index, Options{Base: 0x7000})
	var got strings.Builder
	check(t, table.WritePerfMap(&got))
	if want := fmt.Sprintf("%x 2 p.A.f\n", 0x7000+f.Offset); got.String() != want {
		t.Errorf("the perf map is %q, want %q", &got, want)
	}
}

func TestBrokenCodeKeepsItsSymbol(t *testing.T) {
	dex := twins(t)
	dex[readDex(t, dex).Named("p.A.g")[0].Offset] = 0x3e // No instruction has this opcode.
	table, path := writeELF(t, readDex(t, resum(dex)), Options{})
	file, err := elf.Open(path)
	check(t, err)
	defer func() { check(t, file.Close()) }()
	symbols, err := file.Symbols()
	if err != nil || len(symbols) != 2 || !strings.Contains(fmt.Sprint(table.Warnings), "no lines for 1 method with broken code, such as Lp/A;->g()V: at pc 0") {
		t.Errorf("got %v, %v and the warnings %q", symbols, err, table.Warnings)
	}
}

func TestOffsetsInAContainerCountFromItsStart(t *testing.T) {
	dir := t.TempDir()
	list := filepath.Join(dir, "main.txt")
	check(t, os.WriteFile(list, []byte("com/example/sample/Main.class\n"), 0o600))
	testapks.Run(t, "java", "-Dcom.android.tools.r8.dexContainerExperiment", "-cp", testapks.R8(t), "com.android.tools.r8.D8",
		"--output", dir, "--min-api", "20", "--main-dex-list", list, testapks.Sample(t))
	dex, err := os.ReadFile(filepath.Join(dir, "classes.dex"))
	check(t, err)
	methods, pools := readDex(t, dex).Files[0].Methods, map[*dexfmt.Pool]bool{}
	for _, m := range methods {
		// The number of code units stands just before them.
		if pools[m.class.Pool] = true; 2*uint64(le.Uint32(dex[m.Offset-4:])) != m.Size {
			t.Errorf("%v is not at %#x", m.Member(), m.Offset)
		}
	}
	if len(pools) != 2 {
		t.Errorf("the methods are of %d files, want 2", len(pools))
	}
}

func TestSplitsHaveBasesAndLabels(t *testing.T) {
	index := read(t, fixture.App{
		Base: fixture.Module{Dex: [][]byte{fixture.DexOf(t, testapks.Sample(t))}}, Splits: []fixture.Module{{Name: "a", Dex: [][]byte{twins(t)}}},
	}.Folder(t), nil)
	for dex, want := range map[string]string{
		"":                        "[base.apk!classes.dex 0 42 split_a.apk!classes.dex 100000000 2]",
		"split_a.apk!classes.dex": "[split_a.apk!classes.dex 0 2]",
	} {
		table, _ := writeELF(t, index, Options{Dex: dex})
		var got []string
		for _, s := range table.Sections {
			got = append(got, fmt.Sprintf("%s %x %d", s.Label, s.Base, s.Symbols))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestStoredDexIsFoundInItsZip(t *testing.T) {
	dex := twins(t)
	path := fixture.WriteZip(t, filepath.Join(t.TempDir(), "a.zip"), []fixture.File{{Name: "classes.dex", Data: dex}, {Name: "classes2.dex", Data: dex, Stored: true}})
	files, want := read(t, path, nil).Files, fixture.ReadZip(t, path)[1].Offset
	if files[0].Stored || !files[1].Stored || files[1].Start != uint64(want) {
		t.Errorf("got %+v and %+v, want only the second stored, at %d", files[0], files[1], want)
	}
}

// Probes move the code, and give lines to methods that had none.
func TestInstrumentedAppsHaveTheOriginalLines(t *testing.T) {
	for _, program := range testapks.Shrunk(t) {
		probed := filepath.Join(t.TempDir(), "probed.zip")
		_, err := rewrite.Run(t.Context(), opened.App(t, program.Path), probed, rewrite.Options{Mode: rewrite.Paths})
		check(t, err)
		for _, names := range []*mapping.Map{nil, readMapping(t, program.Mapping)} {
			want := callSites(t, read(t, program.Path, names))
			if got := callSites(t, read(t, probed, names)); !slices.Equal(got, want) || len(want) == 0 {
				t.Errorf("%s: got\n%s\nwant\n%s", program.Name, strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		}
	}
}

// callSites returns the frames of the app's virtual calls, of which probes make none.
func callSites(t *testing.T, index *Index) (sites []string) {
	var code dexfmt.Code
	for _, f := range index.Files {
		for _, m := range f.Methods {
			check(t, m.dex.Decode(&code))
			for _, in := range code.Insns {
				if m.Probes() || in.Op != dexfmt.InvokeVirtual && in.Op != dexfmt.InvokeVirtualRange {
					continue
				}
				for _, frame := range m.Frames(m.PC(m.Offset + 2*uint64(in.PC))) {
					sites = append(sites, fmt.Sprint(frame.Member, frame.File, frame.Line))
				}
			}
		}
	}
	slices.Sort(sites)
	return sites
}
