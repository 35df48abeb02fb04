package native

import (
	"bytes"
	"embed"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

//go:embed src
var embedded embed.FS

// A Config is a target and an optimisation level.
type Config struct {
	Target string // "arm", "thumb", "thumb1" or "arm64"
	Level  string // "O0", "O2" or "Oz"
}

func (c Config) String() string { return c.Target + "-" + c.Level }

// Configs returns every target at every level.
func Configs() []Config {
	var all []Config
	for _, target := range []string{"arm", "thumb", "thumb1", "arm64"} {
		for _, level := range []string{"O0", "O2", "Oz"} {
			all = append(all, Config{target, level})
		}
	}
	return all
}

// targets gives clang's flags, and the one that other_mode.c adds.
var targets = map[string]struct{ flags, otherMode string }{
	"arm":    {"--target=armv7a-linux-androideabi21 -marm", "-mthumb"},
	"thumb":  {"--target=armv7a-linux-androideabi21 -mthumb", "-marm"},
	"thumb1": {"--target=armv5te-linux-androideabi21 -mthumb", "-marm"},
	"arm64":  {"--target=aarch64-linux-android21", ""},
}

// The NDK passes the same.
const codeFlags = "-fPIC -ffunction-sections -fdata-sections -funwind-tables -fstack-protector-strong"

// A recipe says what a library is linked from.
type recipe struct {
	name    string
	sources []string
	needs   []string
}

var recipes = []recipe{
	{"libhelp.so", []string{"help.c"}, nil},
	{"libplain.so", []string{"flow.c", "pointers.c", "state.c", "other_mode.c", "figure_thumb.S"}, []string{"libhelp.so"}},
	{"libobjects.so", []string{"wrappers.cpp", "peers.cpp"}, nil},
	{"libeffects.so", []string{"effects.c", "names.c", "hidden.c"}, nil},
	{"libactivity.so", []string{"activity.c"}, nil},
}

// A Build is all the libraries for one [Config].
type Build struct {
	Config
	Libraries []*Library
	Natives   []Native
	dir       string
}

// A Library is a stripped shared library, with what is known from before it was stripped.
type Library struct {
	Name  string
	Data  []byte
	Sites []Site

	symbols  []Symbol
	lines    lineTable
	branches map[uint64]string // the source of each indirect branch that the IR has a call for
}

// Compile builds the libraries in dir, which must be empty or absent. It leaves the sources, the IR, the machine
// code and the lists of sites there, with the stripped libraries in "stripped".
func Compile(t testing.TB, config Config, dir string) *Build {
	t.Helper()
	b := &Build{Config: config, dir: dir}
	sources, err := fs.Sub(embedded, "src")
	check(t, err)
	check(t, os.CopyFS(dir, sources))
	check(t, os.Mkdir(filepath.Join(dir, "stripped"), 0o755))
	// The ART tools come with Android's jni.h.
	header, err := os.ReadFile(filepath.Join(filepath.Dir(testapks.Tool(t, "artrun")), "../include/jni.h"))
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "jni.h"), header, 0o644))
	source, err := readSource(dir)
	check(t, err)

	for _, r := range recipes {
		functions := map[string]*machineFunction{}
		for _, file := range r.sources {
			check(t, addFunctions(functions, b.compile(t, file, source)))
		}
		library := &Library{Name: r.name, Data: b.link(t, r, r.name, "--strip-all")}
		path := filepath.Join(dir, r.name)
		library.symbols = readSymbols(t, path)
		library.lines, err = readLines(path)
		check(t, err)
		listing := testapks.Run(t, "llvm-objdump", "--disassemble", "--no-show-raw-insn", path)
		if err := library.findSites(listing, functions); err != nil {
			t.Fatalf("the truth about %s: %v", path, err)
		}
		check(t, os.WriteFile(path+".sites", library.listSites(), 0o644))
		b.Libraries = append(b.Libraries, library)
		for _, file := range r.sources {
			natives, err := readNatives(file, source.lines[file], library, config)
			check(t, err)
			b.Natives = append(b.Natives, natives...)
		}
	}
	return b
}

// compile makes a source file's object, and returns its machine code.
func (b *Build) compile(t testing.TB, file string, source *source) []*machineFunction {
	t.Helper()
	target := targets[b.Target]
	flags := target.flags + " -" + b.Level
	if filepath.Ext(file) == ".S" {
		b.run(t, "clang", flags, "-c", file, "-o", file+".o")
		return nil
	}
	flags += " " + codeFlags
	if file == "other_mode.c" {
		flags += " " + target.otherMode
	}
	if b.Level == "Oz" {
		// Clang 14 outlines by itself only on ARM64.
		flags += " -moutline"
	}
	ir, _ := b.run(t, "clang", flags, "-Werror -nostdlibinc -I. -gline-tables-only -fno-discard-value-names -S -emit-llvm -o -", file)
	module, err := tagCalls(ir, source)
	if err != nil {
		t.Fatalf("the IR of %s: %v", file, err)
	}
	check(t, os.WriteFile(filepath.Join(b.dir, file+".ll"), []byte(module.text), 0o644))
	_, mir := b.run(t, "clang", flags, "-Wno-override-module -Xclang -disable-llvm-passes -mllvm -print-after=livedebugvalues",
		"-c", file+".ll", "-o", file+".o")
	check(t, os.WriteFile(filepath.Join(b.dir, file+".mir"), []byte(mir), 0o644))
	functions, err := readMachineCode(mir, module)
	if err != nil {
		t.Fatalf("the machine code of %s: %v", file, err)
	}
	return functions
}

// link writes a library under the name output, and returns it stripped.
func (b *Build) link(t testing.TB, r recipe, output, strip string, flags ...string) []byte {
	t.Helper()
	args := append([]string{"-shared --gc-sections --eh-frame-hdr -z now --hash-style=both -soname", r.name, "-o", output}, flags...)
	for _, file := range r.sources {
		args = append(args, file+".o")
	}
	b.run(t, "ld.lld", append(args, r.needs...)...)
	stripped := filepath.Join("stripped", output)
	b.run(t, "llvm-objcopy", strip, output, stripped)
	data, err := os.ReadFile(filepath.Join(b.dir, stripped))
	check(t, err)
	return data
}

// A Variant is a library linked in another way.
type Variant struct {
	Name string
	Data []byte
}

// variants gives lld's flags, llvm-objcopy's, and a dynamic tag that shows that they took effect.
var variants = []struct{ name, link, strip, tag string }{
	{"plain", "--pack-dyn-relocs=none", "--strip-all", "(REL"},
	{"packed", "--pack-dyn-relocs=android", "--strip-all", "(ANDROID_REL"},
	{"relr", "--pack-dyn-relocs=relr", "--strip-all", "(RELR)"},
	{"android-relr", "--pack-dyn-relocs=android+relr --use-android-relr-tags", "--strip-all", "(ANDROID_RELR)"},
	{"no-sections", "--pack-dyn-relocs=none", "--strip-sections", "(REL"},
	{"no-sections-gnu-hash", "--pack-dyn-relocs=android+relr --hash-style=gnu", "--strip-sections", "(RELR)"},
}

// Variants links a library with each format of relocations, and without section headers. The first has plain
// relocations. Code and variables have the same addresses in all of them.
func (b *Build) Variants(t testing.TB, name string) []Variant {
	t.Helper()
	r := recipes[slices.IndexFunc(recipes, func(r recipe) bool { return r.name == name })]
	var all []Variant
	for _, v := range variants {
		output := v.name + "-" + name
		data := b.link(t, r, output, v.strip, v.link, "-z separate-loadable-segments -z max-page-size=65536")
		if tags, _ := b.run(t, "llvm-readelf", "--dynamic", output); !strings.Contains(tags, v.tag) {
			t.Fatalf("%s lacks %s:\n%s", output, v.tag, tags)
		}
		all = append(all, Variant{v.name, data})
	}
	return all
}

// run runs a tool in the build's folder. Each argument is split at spaces.
func (b *Build) run(t testing.TB, tool string, args ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd := exec.Command(testapks.Tool(t, tool), strings.Fields(strings.Join(args, " "))...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.dir, &out, &errs
	if err := cmd.Run(); err != nil {
		complaints := regexp.MustCompile(`(?m)^.*error.*$`).FindAllString(errs.String(), 20)
		t.Fatalf("%s: %v\n%s", cmd, err, strings.Join(complaints, "\n"))
	}
	return out.String(), errs.String()
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
