package jni

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

// TestCorpus analyses each real library once, as a user would give it, and then judges the results.
func TestCorpus(t *testing.T) {
	bySource := map[string][]testapks.Library{}
	for _, l := range testapks.Libraries(t) {
		bySource[l.Source] = append(bySource[l.Source], l)
	}
	for _, source := range []string{"nativescript9", "nativescript7", "sqlite-cordova", "sqlite-react", "espresso"} {
		t.Run(source, func(t *testing.T) {
			t.Parallel()
			libraries := bySource[source]
			abis := analyzeAll(t, libraries)
			for _, l := range libraries {
				if source != "espresso" {
					t.Run("exports/"+l.ABI, func(t *testing.T) { checkExports(t, l, abis[l.ABI]) })
				} else if l.IsARM() {
					t.Run("registered/"+l.ABI, func(t *testing.T) { checkRegistered(t, abis[l.ABI]) })
				}
				if strings.HasPrefix(source, "sqlite") && l.IsARM() {
					t.Run("source/"+l.ABI, func(t *testing.T) { checkAgainstSource(t, source, abis[l.ABI]) })
				}
			}
			t.Run("overlap", func(t *testing.T) { checkOverlap(t, abis["armeabi-v7a"], abis["arm64-v8a"]) })
		})
	}
}

func analyzeAll(t *testing.T, libraries []testapks.Library) map[string]ABI {
	var paths []string
	for _, l := range libraries {
		paths = append(paths, l.Container, l.Java)
	}
	report := analyze(t, "", distinct(paths)...)
	if warnings := report.Warnings(); warnings != nil {
		t.Fatal(strings.Join(warnings, "\n"))
	}
	abis := map[string]ABI{}
	for _, a := range report.ABIs {
		abis[a.Name] = a
	}
	if len(abis) != len(libraries) {
		t.Fatalf("got the ABIs %v for %d libraries", slices.Collect(maps.Keys(abis)), len(libraries))
	}
	return abis
}

// checkExports wants each Java_ symbol that llvm-nm lists bound at its address, to a method of that name.
func checkExports(t *testing.T, l testapks.Library, a ABI) {
	exports := map[string]uint64{}
	for line := range strings.Lines(testapks.Run(t, "llvm-nm", "--dynamic", "--defined-only", l.Path)) {
		fields := strings.Fields(line)
		if len(fields) != 3 || !strings.HasPrefix(fields[2], "Java_") {
			continue
		}
		address, err := strconv.ParseUint(fields[0], 16, 64)
		if err != nil {
			t.Fatal(err)
		}
		if l.IsARM() {
			address &^= 1
		}
		symbol, _, _ := strings.Cut(fields[2], "@")
		exports[symbol] = address
	}
	if len(exports) == 0 {
		t.Fatal("llvm-nm lists no Java_ symbol")
	}
	bound, declared := map[string]uint64{}, 0
	for _, n := range a.Natives {
		for _, symbol := range symbolsFor(n.Method) {
			if _, exported := exports[symbol]; exported && !n.Registered && n.Library == l.Name {
				bound[symbol] = n.Address
			}
		}
		if n.Declared {
			declared++
		}
	}
	if diff := cmp.Diff(exports, bound); diff != "" {
		t.Errorf("-llvm-nm +bound:\n%s", diff)
	}
	for _, method := range a.Unbound {
		for _, symbol := range symbolsFor(method) {
			if _, exported := exports[symbol]; exported {
				t.Errorf("%s is unbound, though %s is exported", method, symbol)
			}
		}
	}
	if declared == 0 {
		t.Error("no bound method is declared on the Java side")
	}
	t.Logf("%d of %d exports are bound, %d to declared methods", len(bound), len(exports), declared)
}

// symbolsFor returns the short and the long name that the JNI specification gives a method.
func symbolsFor(method string) []string {
	escape := func(name string) (escaped string) {
		for _, unit := range utf16.Encode([]rune(name)) {
			switch r := rune(unit); {
			case r == '/':
				escaped += "_"
			case strings.ContainsRune("_;[", r):
				escaped += "_" + strconv.Itoa(1+strings.IndexRune("_;[", r))
			case r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
				escaped += string(r)
			default:
				escaped += fmt.Sprintf("_0%04x", r)
			}
		}
		return escaped
	}
	class, member, _ := strings.Cut(strings.TrimPrefix(method, "L"), ";->")
	name, signature, _ := strings.Cut(member, "(")
	parameters, _, _ := strings.Cut(signature, ")")
	short := "Java_" + escape(class) + "_" + escape(name)
	return []string{short, short + "__" + escape(parameters)}
}

// checkRegistered wants all the native methods of AndroidX's path library, as its dex declares them.
func checkRegistered(t *testing.T, a ABI) {
	const iterator = "Landroidx/graphics/path/PathIteratorPreApi34Impl;->"
	want := []string{
		"Landroidx/graphics/path/ConicConverter;->internalConicToQuadratics([FI[FFF)I",
		iterator + "createInternalPathIterator(Landroid/graphics/Path;IF)J",
		iterator + "destroyInternalPathIterator(J)V",
		iterator + "internalPathIteratorHasNext(J)Z",
		iterator + "internalPathIteratorNext(J[FI)I",
		iterator + "internalPathIteratorPeek(J)I",
		iterator + "internalPathIteratorRawSize(J)I",
		iterator + "internalPathIteratorSize(J)I",
	}
	var got []string
	addresses := map[uint64]bool{}
	for _, n := range a.Natives {
		if n.Registered && n.Declared {
			got, addresses[n.Address] = append(got, n.Method), true
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-declared +registered:\n%s", diff)
	}
	if len(a.Natives) != len(want) || len(addresses) != len(want) || len(a.Unbound) > 0 {
		t.Errorf("%d methods are bound to %d functions, and %v are unbound", len(a.Natives), len(addresses), a.Unbound)
	}
}

func checkAgainstSource(t *testing.T, source string, a ABI) {
	facts, err := os.ReadFile("testdata/sqlite_calls.txt")
	if err != nil {
		t.Fatal(err)
	}
	want, got := map[string]string{}, map[string]string{}
	for line := range strings.Lines(string(facts)) {
		if fields := strings.Fields(line); fields[0] == source {
			want[fields[1]] = strings.Join(fields[2:], " ")
		}
	}
	for _, n := range a.Natives {
		_, member, _ := strings.Cut(n.Method, "->")
		name, _, _ := strings.Cut(member, "(")
		got[name] = strings.Join(n.JNI, " ")
	}
	if diff := cmp.Diff(want, got); diff != "" || len(want) == 0 {
		t.Errorf("-C source +found:\n%s", diff)
	}
}

// checkOverlap compares the (native method, JNI function) pairs of two builds of one source.
func checkOverlap(t *testing.T, first, second ABI) {
	const target = 0.95
	foundIn := map[string][]string{}
	for _, a := range []ABI{first, second} {
		for _, n := range a.Natives {
			for _, function := range n.JNI {
				pair := n.Method + " " + function
				foundIn[pair] = distinct(append(foundIn[pair], a.Name))
			}
		}
	}
	var differing []string
	for pair, abis := range foundIn {
		if len(abis) == 1 {
			differing = append(differing, "only in "+abis[0]+": "+pair)
		}
	}
	union, shared := len(foundIn), len(foundIn)-len(differing)
	if union == 0 {
		t.Fatal("no native method makes a JNI call")
	}
	overlap := float64(shared) / float64(union)
	t.Logf("%d of %d pairs are in both ABIs: %.1f%%", shared, union, 100*overlap)
	if overlap < target {
		slices.Sort(differing)
		t.Errorf("the overlap is below %.0f%%; the first differences:\n%s", 100*target, strings.Join(differing[:min(40, len(differing))], "\n"))
	}
}
