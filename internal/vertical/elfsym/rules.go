package elfsym

import "slices"

// maxRegisters covers the general registers of both processors. Rules for others are dropped.
const maxRegisters = 33

// A row says how to find the caller's registers at one address.
type row struct {
	// cfa gives the canonical frame address, which is the caller's stack pointer.
	cfa rule
	// rules has those of the registers that this frame has changed.
	rules  []registerRule
	common *commonEntry
}

type registerRule struct {
	of uint64
	rule
}

type rule struct {
	kind             ruleKind
	register, offset uint64
	expression       []byte
}

type ruleKind uint8

const (
	unchanged    ruleKind = iota
	undefined             // lost
	atOffset              // saved at the CFA plus offset
	isOffset              // the CFA plus offset
	isRegister            // register plus offset
	atExpression          // saved where the expression says
	isExpression
)

func (r *row) rule(register uint64) rule {
	for _, candidate := range r.rules {
		if candidate.of == register {
			return candidate.rule
		}
	}
	return rule{}
}

// set leaves the copies of the row as they are.
func (r *row) set(register uint64, to rule) {
	r.rules = slices.DeleteFunc(slices.Clone(r.rules), func(old registerRule) bool { return old.of == register })
	if register < maxRegisters && to.kind != unchanged {
		r.rules = append(r.rules, registerRule{register, to})
	}
}

// A rowBuilder runs call frame instructions.
type rowBuilder struct {
	row
	reader
	address    uint64
	initial    row
	remembered []row
}

// rowAt returns nil if the instructions can't be understood.
func (e *frameEntry) rowAt(address uint64) *row {
	b := rowBuilder{row: row{common: e.common}, address: e.start}
	for _, b.rest = range [][]byte{e.common.instructions, e.instructions} {
		for b.initial = b.row; len(b.rest) > 0 && b.address <= address; {
			b.step()
		}
	}
	if b.failed {
		return nil
	}
	return new(b.row)
}

// step runs one instruction. The comments give their names without DW_CFA_.
func (b *rowBuilder) step() {
	op := b.fixed(1)
	operand, factor := op&0x3f, b.common.dataFactor
	if op > 0x3f {
		op &^= 0x3f
	}
	switch op {
	case 0x00, 0x2d: // nop, AARCH64_negate_ra_state: a return address always loses its signature
	case 0x2e: // GNU_args_size
		b.unsigned()
	case 0x40: // advance_loc
		b.address += operand * b.common.codeFactor
	case 0x02, 0x03, 0x04: // advance_loc1, 2 and 4
		b.address += b.fixed(1<<(op-2)) * b.common.codeFactor
	case 0x80: // offset
		b.set(operand, rule{kind: atOffset, offset: b.unsigned() * factor})
	case 0x05: // offset_extended
		b.set(b.unsigned(), rule{kind: atOffset, offset: b.unsigned() * factor})
	case 0x11: // offset_extended_sf
		b.set(b.unsigned(), rule{kind: atOffset, offset: b.signed() * factor})
	case 0x14: // val_offset
		b.set(b.unsigned(), rule{kind: isOffset, offset: b.unsigned() * factor})
	case 0x15: // val_offset_sf
		b.set(b.unsigned(), rule{kind: isOffset, offset: b.signed() * factor})
	case 0xc0: // restore
		b.set(operand, b.initial.rule(operand))
	case 0x06: // restore_extended
		register := b.unsigned()
		b.set(register, b.initial.rule(register))
	case 0x07: // undefined
		b.set(b.unsigned(), rule{kind: undefined})
	case 0x08: // same_value
		b.set(b.unsigned(), rule{})
	case 0x09: // register
		b.set(b.unsigned(), rule{kind: isRegister, register: b.unsigned()})
	case 0x10: // expression
		b.set(b.unsigned(), rule{kind: atExpression, expression: b.take(b.unsigned())})
	case 0x16: // val_expression
		b.set(b.unsigned(), rule{kind: isExpression, expression: b.take(b.unsigned())})
	case 0x0a: // remember_state
		b.remembered = append(b.remembered, b.row)
	case 0x0b: // restore_state
		if last := len(b.remembered) - 1; last >= 0 {
			b.row, b.remembered = b.remembered[last], b.remembered[:last]
		}
	case 0x0c: // def_cfa
		b.cfa = rule{kind: isRegister, register: b.unsigned(), offset: b.unsigned()}
	case 0x12: // def_cfa_sf
		b.cfa = rule{kind: isRegister, register: b.unsigned(), offset: b.signed() * factor}
	case 0x0d: // def_cfa_register
		b.cfa.kind, b.cfa.register = isRegister, b.unsigned()
	case 0x0e: // def_cfa_offset
		b.cfa.offset = b.unsigned()
	case 0x13: // def_cfa_offset_sf
		b.cfa.offset = b.signed() * factor
	case 0x0f: // def_cfa_expression
		b.cfa.kind, b.cfa.expression = isExpression, b.take(b.unsigned())
	default:
		b.fail()
	}
}
