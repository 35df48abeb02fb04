package elfsym

// operators has DWARF's operations on the two topmost values, by their DW_OP codes.
var operators = map[uint64]func(a, b uint64) uint64{
	0x1a: func(a, b uint64) uint64 { return a & b },
	0x1c: func(a, b uint64) uint64 { return a - b },
	0x1e: func(a, b uint64) uint64 { return a * b },
	0x21: func(a, b uint64) uint64 { return a | b },
	0x22: func(a, b uint64) uint64 { return a + b },
	0x24: func(a, b uint64) uint64 { return a << b },
	0x25: func(a, b uint64) uint64 { return a >> b },
	0x2a: func(a, b uint64) uint64 {
		if int64(a) >= int64(b) {
			return 1
		}
		return 0
	},
}

// evaluate runs a DWARF expression from some first values. It knows the operations that compilers, linkers, C libraries
// and ART use in call frame information, none of which jumps.
func (t *thread) evaluate(expression []byte, values ...uint64) (uint64, bool) {
	r := reader{rest: expression}
	pop := func() (top uint64) {
		if len(values) == 0 {
			r.fail()
			return 0
		}
		top, values = values[len(values)-1], values[:len(values)-1]
		return top
	}
	for len(r.rest) > 0 {
		value, known := uint64(0), true
		switch op := r.fixed(1); {
		case op == 0x06: // deref
			value, known = t.load(pop())
		case op >= 0x08 && op <= 0x0f && op%2 == 0: // const1u to const8u
			value = r.fixed(1 << ((op - 0x08) / 2))
		case op >= 0x08 && op <= 0x0f: // const1s to const8s
			value = r.fixedSigned(1 << ((op - 0x08) / 2))
		case op == 0x10: // constu
			value = r.unsigned()
		case op == 0x11: // consts
			value = r.signed()
		case op == 0x13: // drop
			pop()
			continue
		case op == 0x23: // plus_uconst
			value = pop() + r.unsigned()
		case op >= 0x30 && op <= 0x4f: // lit0 to lit31
			value = op - 0x30
		case op >= 0x70 && op <= 0x8f: // breg0 to breg31
			value, known = t.get(op - 0x70)
			value += r.signed()
		case op == 0x92: // bregx
			value, known = t.get(r.unsigned())
			value += r.signed()
		case operators[op] != nil:
			b, a := pop(), pop()
			value = operators[op](a, b)
		default:
			known = false
		}
		if !known {
			return 0, false
		}
		values = append(values, value)
	}
	result := pop()
	return result, !r.failed
}
