package elfsym

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/testapks"
)

const testBuildID = "ab0123456789cdef"

func build(t *testing.T, target string, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "library.so")
	testapks.Run(t, "clang", append(flags, "--target="+target, "-O1", "-fPIC", "-shared", "-nostdlib", "-fuse-ld=lld",
		"-Wl,--build-id=0x"+testBuildID, "-o", path, "testdata/library.c")...)
	return path
}

func open(t *testing.T, path string, debugDirs ...string) *File {
	t.Helper()
	f, err := Open(path, debugDirs...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func hexadecimal(text string) uint64 {
	n, _ := strconv.ParseUint(text, 16, 64)
	return n
}

// addresses returns those of a file's symbols, by llvm-nm.
func addresses(t *testing.T, path string) map[string]uint64 {
	t.Helper()
	all := map[string]uint64{}
	for line := range strings.Lines(testapks.Run(t, "llvm-nm", "--defined-only", path)) {
		words := strings.Fields(line)
		all[words[2]] = hexadecimal(words[0]) &^ 1
	}
	return all
}

func wantName(t *testing.T, f *File, address uint64, want string) {
	t.Helper()
	if got, _ := f.Function(address); got.Name != want {
		t.Errorf("%#x is in %q, want %q", address, got.Name, want)
	}
}

func TestFunctionsOfEachProcessor(t *testing.T) {
	for _, target := range []string{"aarch64-linux-android", "thumbv7-linux-androideabi", "x86_64-linux-android", "i686-linux-android"} {
		t.Run(target, func(t *testing.T) {
			path := build(t, target)
			f, at := open(t, path), addresses(t, path)
			for _, offset := range []uint64{0, 3} {
				wantName(t, f, at["hidden"]+offset, "hidden")
				wantName(t, f, at["exported"]+offset, "exported")
				wantName(t, f, at["_ZN3art6Thread4ParkEi"]+offset, "art::Thread::Park(int)")
			}
			for offset, name := range map[uint64]string{0: "outer", 31: "inner", 32: "outer", 63: "label", 64: ""} {
				wantName(t, f, at["outer"]+offset, name)
			}
			wantName(t, f, 0, "")

			text := regexp.MustCompile(`\.text +PROGBITS +(\w+) (\w+)`).FindStringSubmatch(testapks.Run(t, "llvm-readelf", "-S", path))
			if got, ok := f.Address(hexadecimal(text[2])); !ok || got != hexadecimal(text[1]) {
				t.Errorf("the offset %s is at %x, want %s", text[2], got, text[1])
			}
			if _, ok := f.Address(1 << 30); ok {
				t.Error("an offset past the file has an address")
			}
		})
	}
}

func TestStubsAreNamedAsByObjdump(t *testing.T) {
	gnu := filepath.Join(t.TempDir(), "gnu.so")
	testapks.Run(t, "gcc", "-O1", "-fPIC", "-shared", "-nostdlib", "-o", gnu, "testdata/library.c")
	for _, path := range []string{gnu, build(t, "aarch64-linux-android"), build(t, "x86_64-linux-android")} {
		stubs := regexp.MustCompile(`(?m)^(\w+) <(\w+@plt)>:`).FindAllStringSubmatch(testapks.Run(t, "llvm-objdump", "-d", path), -1)
		if len(stubs) < 2 {
			t.Fatalf("objdump finds only %q", stubs)
		}
		for _, stub := range stubs {
			wantName(t, open(t, path), hexadecimal(stub[1])+4, stub[2])
		}
	}
}

func TestAStrippedFileGetsItsNamesBack(t *testing.T) {
	path, dir := build(t, "aarch64-linux-android"), t.TempDir()
	at := addresses(t, path)
	debug := filepath.Join(dir, ".build-id", testBuildID[:2], testBuildID[2:]+".debug")
	if err := os.MkdirAll(filepath.Dir(debug), 0o755); err != nil {
		t.Fatal(err)
	}
	testapks.Run(t, "llvm-objcopy", "--only-keep-debug", path, debug)
	testapks.Run(t, "llvm-objcopy", "--strip-all", path)
	wantName(t, open(t, path), at["hidden"], "")
	wantName(t, open(t, path), at["exported"], "exported")
	wantName(t, open(t, path, dir), at["hidden"], "hidden")

	testapks.Run(t, "xz", debug)
	testapks.Run(t, "llvm-objcopy", "--add-section", ".gnu_debugdata="+debug+".xz", path)
	f := open(t, path)
	wantName(t, f, at["hidden"], "hidden")
	for id, want := range map[string]bool{"": true, testBuildID: true, testBuildID + strings.Repeat("0", 24): true, testBuildID[:8]: false, "ff": false} {
		if f.Matches(id) != want {
			t.Errorf("%s matches %q: want %v", f.BuildID, id, want)
		}
	}
}

func TestDamagedFilesNeverPanic(t *testing.T) {
	content, err := os.ReadFile(build(t, "aarch64-linux-android"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Read(bytes.NewReader(content[:len(content)/2])); err == nil || !strings.Contains(err.Error(), "truncated") {
		t.Errorf("half a file gave %v", err)
	}
	if _, err := Open(t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("a folder gave %v", err)
	}
	for i := range content {
		content[i] ^= 0xff
		if f, err := Read(bytes.NewReader(content)); err == nil {
			for _, s := range f.symbols {
				f.Function(s.end - 1)
				f.frames.at(s.end - 1)
			}
		}
		content[i] ^= 0xff
	}
}

func TestDemangle(t *testing.T) {
	for name, want := range map[string]string{
		"_ZN3art3JNI9FindClassEP7_JNIEnvPKc": "art::JNI::FindClass(_JNIEnv*, char const*)",
		"_ZdlPv@plt":                         "operator delete(void*)@plt",
		"_RNvC5crate4main":                   "crate::main",
		"_Zzz":                               "_Zzz",
		"com.x.A.f":                          "com.x.A.f",
	} {
		if got := Demangle(name); got != want {
			t.Errorf("%s gave %s, want %s", name, got, want)
		}
	}
}
