package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/testapks"
)

func TestAnswers(t *testing.T) {
	meanings := regexp.MustCompile("\t.*")
	check := func(commands table, answers map[string]string) {
		for line, want := range answers {
			args := strings.Split(line, " ")
			args[len(args)-1] = ":" + args[len(args)-1]
			if got := strings.Fields(meanings.ReplaceAllString(commands.withHelp().answer(args), "")); strings.Join(got, " ") != want {
				t.Errorf("%q is completed by %q, want %s", line, got, want)
			}
		}
	}
	check(groupedTable(nil), map[string]string{
		"":                       "words energy serve help",
		"energy ":                "words fit estimate",
		"energy e":               "words estimate",
		"serve ":                 "words once",
		"help ":                  "words energy serve help",
		"help energy f":          "words fit",
		"help energy fit ":       "words",
		"energy fit -":           "words --unit --power --help",
		"energy fit --unit ":     "words joules watts",
		"energy fit --unit=w":    "words --unit=watts",
		"energy fit -p ":         "files",
		"energy fit -p log ":     "files",
		"energy fit -p log dir ": "words",
		"energy estimate a b c ": "files",
		"energy nothing ":        "words",
	})
	check(commands, map[string]string{
		"r":                        "words run report",
		"--v":                      "words --version",
		"completion ":              "words bash zsh fish powershell",
		"jni --format j":           "words json jsonl",
		"jni ":                     "files",
		"instrument --atomic ":     "files",
		"instrument --include ":    "words",
		"instrument --output=a":    "files",
		"instrument --unknown -é ": "files",
		"report --top ":            "words",
		"run app.apk -- ls -":      "files",
	})
}

// tabs holds what is typed before the Tab key, and what the line then is.
var tabs = [][2]string{
	{"instr", "instrument"},
	{"help call", "help callgraph"},
	{"completion z", "completion zsh"},
	{"instrument --ato", "instrument --atomic"},
	{"instrument --mode co", "instrument --mode coverage"},
	{"report --format=lc", "report --format=lcov"},
	{"report --format=lcov on", "report --format=lcov only one.apk"},
	{"instrument on", "instrument only one.apk"},
	{"instrument x.apk -o on", "instrument x.apk -o only one.apk"},
	{"instrument --test=on", "instrument --test=only one.apk"},
	{"instrument --test=", "instrument --test=only one.apk"},
	{"instrument --include on", "instrument --include on"},
}

func TestTabInShells(t *testing.T) {
	const compinit = "bindkey -e; autoload compinit; compinit -D -u"
	for name, shell := range map[string]struct{ start, load string }{
		"bash":           {"bash --norc -i", `eval "$(dexwright completion bash)"`},
		"zsh":            {"zsh -f -i", compinit + `; eval "$(dexwright completion zsh)"`},
		"zsh with fpath": {"zsh -f -i", "dexwright completion zsh >~/_dexwright; fpath+=(~); " + compinit},
		"fish":           {"fish --no-config -i", "dexwright completion fish | source"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testapks.Tool(t, strings.Fields(shell.start)[0])
			keys, want := shell.load+"\n", ""
			for _, tab := range tabs {
				// Ctrl-A goes to the start of the line, so that the shell prints the line rather than runs it.
				keys += "dexwright " + tab[0] + "\t\x01echo >>~/lines \n"
				want += "dexwright " + tab[1] + "\n"
			}
			// script gives the shell a terminal.
			home, screen := inShell(t, keys+"exit\n", testapks.Tool(t, "script"), "-qec", shell.start, os.DevNull)
			got, _ := os.ReadFile(filepath.Join(home, "lines"))
			if diff := cmp.Diff(want, string(got)); diff != "" {
				t.Errorf("%s\nThe screen:\n%q", diff, screen)
			}
		})
	}
}

func TestTabInPowerShell(t *testing.T) {
	if !testapks.Everything() {
		t.Skip("is for make test-everything, since Debian has no PowerShell")
	}
	script, want := "dexwright completion powershell | Out-String | Invoke-Expression\n", ""
	for _, tab := range [][2]string{
		{"instr", "instrument"}, {"help call", "callgraph"}, {"instrument --ato", "--atomic"}, {"dump --format ", "text dot"},
		{"report --format=lc", "--format=lcov"}, {"instrument on", "'./only one.apk'"},
	} {
		script += "$line = 'dexwright " + tab[0] + "'; (TabExpansion2 $line $line.Length).CompletionMatches.CompletionText -join ' '\n"
		want += tab[1] + "\n"
	}
	if _, got := inShell(t, "", testapks.Tool(t, "pwsh"), "-NoProfile", "-Command", script); got != want {
		t.Error(cmp.Diff(want, got))
	}
}

// inShell runs a program with a new home, in a folder that has one file.
func inShell(t *testing.T, input, program string, args ...string) (home, output string) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	home, cmd.Dir, cmd.Stdin = t.TempDir(), t.TempDir(), strings.NewReader(input)
	cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "TERM=vt100", "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off"}
	if err := os.WriteFile(filepath.Join(cmd.Dir, "only one.apk"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %q", err, said)
	}
	return home, strings.ReplaceAll(string(said), "\x00", "")
}
