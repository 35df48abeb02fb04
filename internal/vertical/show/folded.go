package show

import (
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/internal/vertical/sampled"
	"github.com/dexwright/dexwright/internal/words"
)

// Folded writes a line for each stack, in order: the thread's name, the frames from the outermost, and the period.
func (v *View) Folded(w io.Writer) error {
	spell := func(name string) string { return strings.ReplaceAll(words.Printable(name), ";", ":") }
	names := make([]string, len(v.profile.Frames))
	for i, f := range v.profile.Frames {
		names[i] = spell(cmp.Or(f.Name, "unknown"))
		if f.Layer == sampled.Kernel {
			names[i] += "_[k]"
		}
	}
	type line struct {
		stack  string
		period uint64
	}
	var text []byte
	lines := make([]line, len(v.groups))
	for i, g := range v.groups {
		if v.options.CallersOnly {
			if g.stack = g.stack[1:]; g.restored {
				g.stack = g.stack[1:]
			}
		}
		text = append(text[:0], spell(v.profile.Threads[g.thread].Name)...)
		for _, id := range slices.Backward(g.stack) {
			text = append(append(text, ';'), names[id]...)
		}
		lines[i] = line{string(text), g.period}
	}
	slices.SortFunc(lines, func(a, b line) int { return strings.Compare(a.stack, b.stack) })
	for i, l := range lines {
		if i+1 < len(lines) && lines[i+1].stack == l.stack {
			lines[i+1].period += l.period
			continue
		}
		text = strconv.AppendUint(append(append(text[:0], l.stack...), ' '), l.period, 10)
		if _, err := w.Write(append(text, '\n')); err != nil {
			return err
		}
	}
	return nil
}
