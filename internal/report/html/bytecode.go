package html

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/dexwright/dexwright/dexfmt"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/profile"
)

// longestString is how many bytes of an instruction with a string constant are shown.
const longestString = 200

var labelPattern = regexp.MustCompile(`@\d+`)

// spell returns the text of each instruction, with offsets in place of labels, and with its payload. The code may be nil.
func spell(m *profile.Method, code *dexfmt.Code) []string {
	offset := func(label string) string {
		if i, err := strconv.Atoi(label[1:]); err == nil && i < len(m.Instructions) {
			return fmt.Sprintf("→%04x", m.Instructions[i].PC)
		}
		return label
	}
	texts := make([]string, len(m.Instructions))
	for i, in := range m.Instructions {
		if code == nil {
			texts[i] = in.Op.String()
			continue
		}
		text := code.Format(dexfmt.Label(i))
		if in.Op.HasTarget() {
			if !in.Op.IsBranch() {
				text = labelPattern.ReplaceAllLiteralString(text, code.Format(code.Insns[i].Target))
			}
			text = labelPattern.ReplaceAllStringFunc(text, offset)
		} else if in.Op.Ref() == dexfmt.StringRef && len(text) > longestString {
			text = strings.ToValidUTF8(text[:longestString], "") + "…"
		}
		// Printable copies, and nearly all of an app's million instructions are plain ASCII.
		if texts[i] = text; strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
			texts[i] = words.Printable(text)
		}
	}
	return texts
}

// catchEdges joins each try range to its handlers. One edge, from the first block that can throw, stands for them all.
func catchEdges(m *profile.Method, code *dexfmt.Code) (edges [][2]int) {
	if code == nil {
		return nil
	}
	blockOf := func(at dexfmt.Label) int {
		return sort.Search(len(m.Blocks)-1, func(b int) bool { return m.Blocks[b].End > int(at) })
	}
	seen := map[[2]int]bool{}
	for _, try := range code.Tries {
		first := slices.IndexFunc(code.Insns[try.Start:try.End], func(in dexfmt.Insn) bool { return in.Op.CanThrow() })
		for _, h := range try.Handlers {
			if e := [2]int{blockOf(try.Start + dexfmt.Label(first)), blockOf(h.Target)}; first >= 0 && !seen[e] {
				edges, seen[e] = append(edges, e), true
			}
		}
	}
	return edges
}
