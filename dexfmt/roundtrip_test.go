package dexfmt

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/internal/parallel"
	"github.com/dexwright/dexwright/testapks"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parseOne(t testing.TB, data []byte) *File {
	t.Helper()
	files, err := Parse(data)
	check(t, err)
	if len(files) != 1 {
		t.Fatalf("Parse gave %d files, want 1", len(files))
	}
	return files[0]
}

func encodeOne(t testing.TB, f *File) []byte {
	t.Helper()
	images, err := f.Encode()
	check(t, err)
	if len(images) != 1 {
		t.Fatalf("Encode gave %d files, want 1", len(images))
	}
	return images[0].Data
}

// withCode yields the methods that have code.
func (f *File) withCode(yield func(*Method) bool) {
	for _, c := range f.Classes {
		for i := range c.Methods {
			if m := &c.Methods[i]; m.Units() > 0 && !yield(m) {
				return
			}
		}
	}
}

// recode decodes and sets every method. It counts those that it could decode, and names the others.
func recode(t testing.TB, f *File) (methods int, invalid []string) {
	t.Helper()
	var c Code
	for m := range f.withCode {
		if err := m.Decode(&c); err != nil {
			invalid = append(invalid, fmt.Sprintf("%s: %v", f.Pool.MethodName(m.ID), err))
			continue
		}
		if err := m.SetCode(&c); err != nil {
			t.Fatalf("%s: %v", f.Pool.MethodName(m.ID), err)
		}
		methods++
	}
	return methods, invalid
}

func tempFile(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, data, 0o666))
	return path
}

// dexdump fails the test unless ART's check of a file's structure accepts data, and returns the listing.
func dexdump(t *testing.T, data []byte, flags ...string) string {
	t.Helper()
	path := tempFile(t, "classes.dex", data)
	return strings.ReplaceAll(testapks.Run(t, "dexdump", append(flags, path)...), path, "")
}

// baksmali returns the text of each class by its file name.
func baksmali(t *testing.T, data []byte) map[string]string {
	t.Helper()
	path := tempFile(t, "classes.dex", data)
	defer func() { check(t, os.RemoveAll(filepath.Dir(path))) }()
	out := filepath.Join(filepath.Dir(path), "out")
	cmd := exec.Command(testapks.Tool(t, "baksmali"), "disassemble", "--jobs", "1", "--api", "28", "-o", out, path)
	cmd.Env = append(os.Environ(), "JAVA_TOOL_OPTIONS="+testapks.QuickJVM)
	if output, err := cmd.CombinedOutput(); err != nil || bytes.Contains(output, []byte("Exception")) {
		t.Fatalf("baksmali: %v\n%s", err, output)
	}
	classes := map[string]string{}
	check(t, fs.WalkDir(os.DirFS(out), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(out, name))
		classes[name] = string(text)
		return err
	}))
	return classes
}

func sameClasses(t *testing.T, want, got map[string]string) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Errorf("%d classes became %d", len(want), len(got))
	}
	for name, text := range want {
		if got[name] != text {
			t.Fatalf("%s (-want +got):\n%s", name, cmp.Diff(text, got[name]))
		}
	}
}

func TestCorpusDisassemblesTheSame(t *testing.T) {
	for _, app := range testapks.Corpus(t) {
		t.Run(app.Name, func(t *testing.T) {
			t.Parallel()
			total := 0
			for _, data := range testapks.DexFiles(t, app.Path) {
				f := parseOne(t, data)
				methods, invalid := recode(t, f)
				if total += methods; invalid != nil {
					t.Errorf("cannot decode %q", invalid)
				}
				out := encodeOne(t, f)
				dexdump(t, out)
				if app.InSample() {
					sameClasses(t, baksmali(t, data), baksmali(t, out))
				}
			}
			if total != app.Methods {
				t.Errorf("decoded %d methods, want %d", total, app.Methods)
			}
		})
	}
}

// fileOffsets matches what a listing may change in: offsets in the file, and the size of the outgoing arguments,
// which some compilers overstate.
var fileOffsets = regexp.MustCompile(`^[0-9a-f]{6}:( +\|\[[0-9a-f]{6}\])?|^ +outs +:.*|// offset \d+$`)

func listing(t *testing.T, data []byte) []string {
	t.Helper()
	lines := strings.Split(dexdump(t, data, "-d", "-a"), "\n")
	for i, line := range lines {
		lines[i] = fileOffsets.ReplaceAllString(line, "")
	}
	return lines
}

// These are too many files to start baksmali twice for each. Their tables keep their order, so dexdump's listing,
// which shows the bytes of each instruction, must stay the same. Methods with type errors are among them.
func TestProgramsListTheSame(t *testing.T) {
	programs := slices.Concat(testapks.Suite(t), testapks.Torture(t))
	for _, p := range testapks.Shrunk(t) {
		programs = append(programs, p.Program)
	}
	for _, p := range programs {
		t.Run(p.Name, func(t *testing.T) {
			t.Parallel()
			for _, data := range testapks.DexFiles(t, p.Path) {
				f := parseOne(t, data)
				if _, invalid := recode(t, f); invalid != nil {
					t.Errorf("cannot decode %q", invalid)
				}
				if want, got := listing(t, data), listing(t, encodeOne(t, f)); !slices.Equal(want, got) {
					t.Errorf("(-want +got):\n%s", cmp.Diff(want, got))
				}
			}
		})
	}
}

func TestSampleKeepsItsCode(t *testing.T) {
	data := testapks.DexFiles(t, testapks.Sample(t))[0]
	f := parseOne(t, data)
	if methods, invalid := recode(t, f); methods == 0 || invalid != nil {
		t.Fatalf("decoded %d methods, and not %q", methods, invalid)
	}
	if diff := cmp.Diff(codeOf(t, parseOne(t, data)), codeOf(t, parseOne(t, encodeOne(t, f)))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// codeOf returns each method's instructions and lines by its name.
func codeOf(t testing.TB, files ...*File) map[string]string {
	t.Helper()
	all := map[string]string{}
	var c Code
	for _, f := range files {
		for m := range f.withCode {
			check(t, m.Decode(&c))
			all[c.Pool.MethodName(m.ID)] = fmt.Sprint(&c, c.Lines(nil))
		}
	}
	return all
}

func TestBytesDoNotDependOnCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	const classes = 3 * classesPerJob
	f := newFile(35)
	for i := range classes {
		filler := slices.Repeat([]Insn{{Op: Nop}}, 2000)
		addMethod(t, f, fmt.Sprintf("LC%d;", i), &Code{Registers: 1, Insns: append(filler, returnVoid)})
	}
	data := encodeOne(t, f)

	var first [][]byte
	for _, cores := range []int{1, 2, 8} {
		runtime.GOMAXPROCS(cores)
		f := parseOne(t, data)
		// Ids are given out in an order that differs from run to run.
		check(t, parallel.For(classes, func(i int) error {
			var c Code
			m := &f.Classes[i].Methods[0]
			if err := m.Decode(&c); err != nil {
				return err
			}
			c.Insns[0] = Insn{Op: ConstString, Ref: uint32(f.Pool.AddString(fmt.Sprint("s", i%50)))}
			c.Insns[1] = Insn{Op: Sget, Ref: uint32(f.Pool.AddField("LCounters;", fmt.Sprint("n", i), "I"))}
			return m.SetCode(&c)
		}))
		limits := tableLimits
		limits[FieldRef] = classes - 1
		images, err := f.encode(limits)
		check(t, err)
		got := [][]byte{encodeOne(t, f), images[0].Data, images[1].Data}
		if first == nil {
			first = got
		} else if !slices.EqualFunc(first, got, bytes.Equal) {
			t.Errorf("%d cores give other bytes than 1", cores)
		}
	}
}
