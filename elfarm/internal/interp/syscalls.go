package interp

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

//go:embed syscalls.txt
var syscallTable string

type syscallKey struct {
	word   uint8
	number string
}

var syscallNames = sync.OnceValue(func() map[syscallKey]string {
	names := map[syscallKey]string{}
	_, rows, _ := strings.Cut(syscallTable, "\n")
	for row := range strings.FieldsSeq(rows) {
		cells := strings.Split(row, ":")
		names[syscallKey{4, cells[1]}], names[syscallKey{8, cells[2]}] = cells[0], cells[0]
	}
	return names
})

// systemCall applies an svc instruction, whose number is in r7 or x8.
func (r *run) systemCall(s *state) {
	r.noteSystemCall(s.regs[6+r.word/4])
	r.callUnlisted(s)
	s.regs[0] = unknown
}

func (r *run) noteSystemCall(number value) {
	var one [1]value
	atoms := r.atomsOf(number, &one)
	sure := len(atoms) > 0 && number&open == 0
	for _, a := range atoms {
		if a.kind() != kindInteger {
			if sure = false; a.kind() == kindInput {
				r.need(a.index(), toName)
			}
			continue
		}
		name := strconv.FormatInt(a.offset(), 10)
		if known, ok := syscallNames()[syscallKey{r.word, name}]; ok {
			name = known
		}
		r.note(Fact{Kind: SystemCall, Name: r.name(name)})
	}
	if !sure {
		r.note(Fact{Kind: SystemCall, Name: r.name(unnamed)})
	}
}
