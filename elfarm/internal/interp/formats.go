package interp

import (
	"strings"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
)

// touchFormatted notes the accesses through the arguments that follow a format of printf or scanf, which is argument n.
func (r *run) touchFormatted(s *state, n int, scans bool) {
	pointer := r.argument(s, n)
	format, ok := r.text(pointer &^ soft)
	if !ok || pointer&open != 0 {
		r.touch(unknown, !scans, scans)
		return
	}
	slots := slots{word: int(r.word)}
	for range n + 1 {
		slots.take('L')
	}
	for _, typ := range formatTypes(format, scans) {
		var v value
		switch register, offset := slots.take(typ); {
		case typ != 'L':
			continue
		case register >= 0:
			v = s.regs[register]
		default:
			v = r.load(s, r.plus(s.regs[ir.SP], int64(offset)), r.word, false)
		}
		r.lend(s, v, !scans, scans)
	}
}

// formatTypes returns a descriptor's letter for each argument that a format takes. L is a pointer that is followed.
func formatTypes(format string, scans bool) (types []byte) {
	for {
		_, rest, _ := strings.Cut(format, "%")
		format = strings.TrimLeft(rest, "0123456789.*#-+ 'hlqjztL")
		if format == "" {
			return types
		}
		options, conversion := rest[:len(rest)-len(format)], format[0]
		format = format[1:]
		stars := strings.Count(options, "*")
		if conversion == '%' || scans && stars > 0 {
			continue
		}
		types = append(types, strings.Repeat("I", stars)...)
		switch {
		case scans || conversion == 's':
			types = append(types, 'L')
		case strings.IndexByte("aAeEfFgG", conversion) >= 0:
			types = append(types, 'D')
		case strings.Contains(options, "ll") || strings.ContainsAny(options, "qj"):
			types = append(types, 'J')
		default:
			types = append(types, 'I')
		}
	}
}
