package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dexwright/dexwright/cfg"
	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/opened"
)

func TestRecoveryOfLongMethods(t *testing.T) {
	for _, program := range testapks.Torture(t) {
		if slices.Contains([]string{"branches", "strings", "switches"}, program.Name) {
			out, _ := instrument(t, program.Path, plain)
			checkRecovery(t, program.Path, out)
		}
	}
}

// checkRecovery checks that a profile gives back the code of every method as it was.
func checkRecovery(t *testing.T, original, instrumented string) {
	t.Helper()
	empty := filepath.Join(t.TempDir(), "empty.dwrec")
	if err := os.WriteFile(empty, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	p, methods := read(t, instrumented, empty), methodsOf(t, original)
	if err := p.ReadCode(opened.App(t, instrumented)); err != nil {
		t.Fatal(err)
	}
	for _, m := range p.Methods {
		code, err := m.Code()
		if err != nil {
			t.Fatal(err)
		}
		if want := methods[m.String()]; code.Registers < want.Registers || code.Registers > want.Registers && want.Ins > 0 {
			t.Fatalf("%v in mode %v has %d registers, and had %d", m, p.Mode, code.Registers, want.Registers)
		}
		if want, got := listing(t, methods[m.String()]), listing(t, code); !slices.Equal(want, got) {
			t.Fatalf("%v in mode %v (-original +recovered):\n%.3000s", m, p.Mode, cmp.Diff(want, got))
		}
	}
}

// listing shows each instruction with the offsets of its targets and handlers.
func listing(t *testing.T, c *dexfmt.Code) (lines []string) {
	var g cfg.Graph
	if err := g.Build(nil, c); err != nil {
		t.Fatal(err)
	}
	for i, in := range c.Insns {
		if in.Op == dexfmt.Data || in.Op == dexfmt.Nop {
			continue
		}
		text, _, _ := strings.Cut(c.Format(dexfmt.Label(i)), "@")
		if in.Op.IsBranch() {
			text += fmt.Sprint(c.Insns[in.Target].PC)
		} else if in.Op.HasTarget() {
			payload := c.Payloads[c.Insns[in.Target].Ref]
			text += fmt.Sprintf("%v %x", payload.Keys, payload.Elements)
			for _, target := range payload.Targets {
				text += fmt.Sprint(" ", c.Insns[target].PC)
			}
		}
		if try := g.TryAt(dexfmt.Label(i)); try >= 0 && in.Op.CanThrow() {
			for _, h := range c.Tries[try].Handlers {
				text += fmt.Sprint(" catch ", c.Pool.Type(h.Type), c.Insns[h.Target].PC)
			}
		}
		lines = append(lines, fmt.Sprint(in.PC, " ", text))
	}
	return lines
}
