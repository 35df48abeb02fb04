package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// groupedTable has commands of two words. Each notes in ran how it was called.
func groupedTable(ran *string) table {
	define := func(flags *pflag.FlagSet) action {
		unit := choiceFlag(flags, "unit", "the unit", "joules", "watts")
		flags.StringP("power", "p", "", "read the `LOG`")
		return func(_ context.Context, args []string) error {
			*ran = fmt.Sprint(flags.Name(), args, *unit)
			return nil
		}
	}
	return table{
		{"energy fit", "DIR", "Fit a model", define, []string{"cases --unit watts"}},
		{"energy estimate", "MODEL [DIR...]", "Estimate a run", define, []string{"model.json"}},
		{"serve", "", "Serve", define, []string{""}},
		{"serve once", "", "Serve one call", define, []string{""}},
	}
}

func TestDispatch(t *testing.T) {
	for line, want := range map[string]string{
		"energy fit cases --unit watts": "energy fit[cases]watts",
		"energy estimate fit":           "energy estimate[fit]joules",
		"serve":                         "serve[]joules",
		"serve once":                    "serve once[]joules",
		"energy":                        "energy needs one of fit, estimate: see dexwright help energy",
		"energy --unit watts":           "energy needs one of fit, estimate: see dexwright help energy",
		"energy fit":                    "energy fit needs DIR: see dexwright help energy fit",
		"energy fit x --untis watts":    "unknown flag: --untis: see dexwright help energy fit",
		"energy fit x --uint watts":     "unknown flag: --uint: try --unit, or see dexwright help energy fit",
		"energy fti":                    `there is no command "energy fti": try energy fit, or see dexwright help energy`,
		"energy est":                    `there is no command "energy est": try energy estimate, or see dexwright help energy`,
		"help energy save":              `there is no command "energy save": see dexwright help energy`,
		"Enrgy fit":                     `there is no command "Enrgy": try energy, or see dexwright help`,
		"fit":                           `there is no command "fit": try energy fit, or see dexwright help`,
		"frobnicate -h":                 `there is no command "frobnicate": see dexwright help`,
	} {
		var got string
		if err := groupedTable(&got).dispatch(t.Context(), strings.Fields(line)); errors.As(err, new(usageError)) {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s gave %q, want %q", line, got, want)
		}
	}
}

func TestHelpForGroups(t *testing.T) {
	for topic, want := range map[string]string{
		"":           "\n  energy fit       Fit a model\n  energy estimate  Estimate a run\n  serve            Serve\n",
		"energy":     "Usage: dexwright energy COMMAND [arguments] [flags]\n\n  fit       Fit a model\n  estimate  Estimate a run\n\n",
		"energy fit": "\nFor example:\n  dexwright energy fit cases --unit watts\n",
	} {
		if got, err := groupedTable(nil).help(strings.Fields(topic)); err != nil || !strings.Contains(got, want) {
			t.Errorf("help %s gave %v and\n%s\nwant in it\n%s", topic, err, got, want)
		}
	}
}

// shellWord matches a word that every shell takes as it is, or one in single quotes.
var shellWord = regexp.MustCompile(`^(?:'([^' ]+)'|([\w./:=-]+))$`)

// An example may fail only because its files are missing.
func TestExamples(t *testing.T) {
	program, err := exec.LookPath("dexwright")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range commands.withHelp() {
		if len(c.examples) == 0 {
			t.Errorf("%s has no example", c.name)
		}
		for _, example := range c.examples {
			var args []string
			for word := range strings.FieldsSeq(c.name + " " + example) {
				match := shellWord.FindStringSubmatch(word)
				if match == nil {
					t.Fatalf("%s: %s needs quotes", c.line(example), word)
				}
				args = append(args, match[1]+match[2])
			}
			cmd := exec.Command(program, args...)
			cmd.Dir = t.TempDir()
			cmd.Env = []string{"HOME=" + cmd.Dir} // So there is no adb to find.
			if err := os.MkdirAll(filepath.Join(cmd.Dir, "app", "src"), 0o700); err != nil {
				t.Fatal(err)
			}
			if said, err := cmd.CombinedOutput(); err != nil && (cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(said), "no such file")) {
				t.Errorf("%s: %v: %s", c.line(example), err, said)
			}
		}
	}
}
