package jni

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

func analyze(t *testing.T, abi string, paths ...string) *Report {
	t.Helper()
	report, err := Analyze(t.Context(), open(t, paths...), abi)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// smallLibrary returns a real library for ARM64, which registers eight methods.
func smallLibrary(t *testing.T) []byte {
	libraries := testapks.Libraries(t)
	i := slices.IndexFunc(libraries, func(l testapks.Library) bool { return l.Source == "espresso" && l.ABI == "arm64-v8a" })
	data, err := os.ReadFile(libraries[i].Path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestBrokenLibrariesLeaveTheRest(t *testing.T) {
	sound := smallLibrary(t)
	t.Chdir(t.TempDir())
	report := analyze(t, "", write(t, "a.jar", zipOf(t,
		entry("A.class", classDeclaring("A")),
		entry("arm64-v8a/libcut.so", sound[:100]),
		entry("arm64-v8a/libpacked.so", []byte("noise")),
		entry("arm64-v8a/libsound.so", sound),
		entry("copy/libsound.so", sound),
		entry("other/libsound.so", append(slices.Clone(sound), 0)),
		entry("x86/libpacked.so", []byte("noise")),
	)))
	if len(report.ABIs) != 2 {
		t.Fatalf("got %+v", report.ABIs)
	}
	arm, x86 := report.ABIs[0], report.ABIs[1]
	if diff := cmp.Diff([]Library{{"libsound.so", "a.jar!arm64-v8a/libsound.so", len(sound)}}, arm.Libraries); diff != "" || len(arm.Natives) != 8 {
		t.Errorf("%d methods are bound; libraries:\n%s", len(arm.Natives), diff)
	}
	if x86.Name != "x86" || !slices.Equal(x86.Unbound, []string{"LA;->f(I)V"}) {
		t.Errorf("the ABI without a sound library is %+v", x86)
	}
	want := []string{
		"a.jar!arm64-v8a/libcut.so is not analysed: it is broken: ",
		"a.jar!arm64-v8a/libpacked.so is not analysed: it is not ELF",
		"a.jar!other/libsound.so is not analysed: it has the name and ABI of a.jar!arm64-v8a/libsound.so",
		"a.jar!x86/libpacked.so is not analysed: it is not ELF",
	}
	if got := report.Warnings(); !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("the warnings are:\n%s", strings.Join(got, "\n"))
	}
}

func TestBrokenLibraryAloneIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	in := open(t, write(t, "libx.so", arm64Header), write(t, "A.class", classDeclaring("A")))
	if _, err := Analyze(t.Context(), in, ""); err == nil || !strings.HasPrefix(err.Error(), "libx.so: is broken: ") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheChosenABIIsRead(t *testing.T) {
	t.Chdir(t.TempDir())
	in := open(t, write(t, "a.jar", zipOf(t,
		entry("armeabi/liba.so", armHeader), entry("armeabi-v7a/liba.so", armHeader), entry("x86/libpacked.so", nil))))
	var read []string
	for i, l := range in.libraries {
		in.libraries[i].read = func() ([]byte, error) {
			read = append(read, l.name)
			return nil, errors.New("worn out")
		}
	}
	report, err := Analyze(t.Context(), in, "armeabi")
	if err != nil || !slices.Equal(read, []string{"armeabi/liba.so"}) {
		t.Fatalf("read %v, and got %v", read, err)
	}
	want := []string{"a.jar!armeabi/liba.so is not analysed: it cannot be read: worn out"}
	if diff := cmp.Diff(want, report.Warnings()); diff != "" {
		t.Error(diff)
	}
	if _, err := Analyze(t.Context(), in, "arm64-v8a"); err == nil || !strings.HasSuffix(err.Error(), "choose from armeabi, armeabi-v7a, x86") {
		t.Errorf("a missing ABI gave %v", err)
	}
}

func TestCancellingIsNotBlamedOnALibrary(t *testing.T) {
	sound := smallLibrary(t)
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Analyze(ctx, open(t, write(t, "a.jar", zipOf(t, entry("libx.so", sound)))), ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
