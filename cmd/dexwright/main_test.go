package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dexwright/dexwright/testapks"
)

var oneLine = regexp.MustCompile(`^dexwright: [^\n]+\n$`)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"dexwright": main})
}

func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	runScripts(t, "testdata", map[string]string{"SAMPLE": testapks.Sample(t), "ROOT": root, "STORED": filepath.Join(root, "profile", "testdata", "v1")})
}

func TestScriptsWithJudges(t *testing.T) {
	runScripts(t, filepath.Join("testdata", "judged"), map[string]string{
		"SAMPLE": testapks.Sample(t), "TESTAPK": testapks.App(t, "appium-uiautomator2-server-debug-androidTest.apk"),
		"ARTRUN": testapks.Tool(t, "artrun"), "APKSIGNER": testapks.Tool(t, "apksigner"), "KEYTOOL": testapks.Tool(t, "keytool"),
		"GSON": programNamed(t, testapks.Workloads(t), "gson"),
	})
}

func programNamed(t *testing.T, programs []testapks.Program, name string) string {
	for _, p := range programs {
		if p.Name == name {
			return p.Path
		}
	}
	t.Fatalf("there is no program %s", name)
	return ""
}

func runScripts(t *testing.T, dir string, variables map[string]string) {
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			for _, home := range []string{"HOME", "USERPROFILE", "AppData"} {
				env.Setenv(home, filepath.Join(env.WorkDir, "home"))
			}
			env.Setenv("JAVA_TOOL_OPTIONS", testapks.QuickJVM)
			for name, value := range variables {
				env.Setenv(name, value)
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"fails": fails, "damage": damage},
	})
}

// fails STATUS ARG... runs dexwright, which must exit with the status, say one line, and print no result.
func fails(ts *testscript.TestScript, _ bool, args []string) {
	var exit *exec.ExitError
	if err := ts.Exec("dexwright", args[1:]...); !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
	if said := ts.ReadFile("stderr"); !oneLine.MatchString(said) || ts.ReadFile("stdout") != "" {
		ts.Fatalf("want one line on standard error and nothing else")
	}
}

// damage FROM TO truncate|flip copies a file, and cuts it in half or changes a byte in every kilobyte of its first half.
func damage(ts *testscript.TestScript, _ bool, args []string) {
	data := []byte(ts.ReadFile(args[0]))
	for i := 500; i < len(data)/2 && args[2] == "flip"; i += 1024 {
		data[i] ^= 0xff
	}
	if args[2] == "truncate" {
		data = data[:len(data)/2]
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), data, 0o600))
}
