package elfarm_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/elfarm"
	"github.com/dexwright/dexwright/testapks"
)

func analyzeSource(t *testing.T, source, target string, declarations ...elfarm.Declaration) *elfarm.Result {
	t.Helper()
	include := filepath.Join(filepath.Dir(testapks.Tool(t, "artrun")), "../include")
	path := filepath.Join(t.TempDir(), "libidioms.so")
	flags := strings.Fields(target + " -O2 -fPIC -fno-emulated-tls -nostdlibinc -nostdlib -shared -s -fuse-ld=lld")
	testapks.Run(t, "clang", slices.Concat(flags, []string{"-I", include, "-o", path, "testdata/" + source})...)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	result, err := elfarm.Analyze(t.Context(), []elfarm.Library{{Name: "libidioms.so", Data: data}}, declarations)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestExportedAndRegistered(t *testing.T) {
	result := analyzeSource(t, "rebound.c", "--target=aarch64-linux-android21",
		elfarm.Declaration{Method: "LA;->other()V", Static: true}, elfarm.Declaration{Method: "LA;->same()V", Static: true})
	var got []string
	for _, n := range result.Natives {
		got = append(got, fmt.Sprint(n.Method, " ", n.Registered, " ", n.JNI))
	}
	slices.Sort(got)
	want := []string{"LA;->other()V false [ExceptionClear]", "LA;->other()V true [ExceptionDescribe]", "LA;->same()V true [ExceptionCheck]"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestIdioms(t *testing.T) {
	inC := map[string]string{
		"threadLocal": "ExceptionClear", "computedGoto": "ExceptionCheck", "create": "", "setLogger": "", "log": "ExceptionDescribe",
	}
	for _, test := range []struct {
		source, flags string
		want          map[string]string
	}{
		{"idioms.c", "--target=aarch64-linux-android29", inC},
		{"idioms.c", "--target=armv7a-linux-androideabi29 -mthumb", inC},
		{"idioms_arm64.S", "--target=aarch64-linux-android21", map[string]string{
			"spilledTable": "ExceptionClear", "uncheckedTable": "ExceptionClear", "otherReceiver": "", "labelTable": "",
		}},
	} {
		t.Run(test.source+" "+test.flags, func(t *testing.T) {
			result := analyzeSource(t, test.source, test.flags)
			got := map[string]string{}
			for _, n := range result.Natives {
				got[strings.TrimPrefix(n.Method, "LA;->")] = strings.Join(n.JNI, " ")
			}
			if diff := cmp.Diff(test.want, got); diff != "" || result.Limits != nil {
				t.Errorf("limits: %v; -want +got:\n%s", result.Limits, diff)
			}
		})
	}
}

// A call that never returns may be followed by a literal pool, which is no reason for a limit.
func TestPoolAfterCall(t *testing.T) {
	code := words(0xe59f3000, 0xe12fff32, 0xffffffff) // ldr r3, [pc]; blx r2; the literal
	result, err := elfarm.Analyze(t.Context(), []elfarm.Library{{Name: "libx.so", Data: wrap(a32, code, 0)}}, nil)
	if err != nil || result.Limits != nil || len(result.Unresolved) != 1 {
		t.Errorf("got %+v, and the error %v", result, err)
	}
}
