package dexsym

import (
	"encoding/binary"

	"github.com/dexwright/dexwright/internal/words"
)

// The opcodes of a DWARF line program.
const (
	opExtended    = 0
	opAdvancePC   = 2
	opAdvanceLine = 3
	opSetFile     = 4
	opSpecial     = 13

	opEndSequence = 1
	opSetAddress  = 2
)

// A special opcode adds a row after moving on by some code units and by lineBase up to lineBase+lineRange-1 lines.
const (
	lineBase  = -3
	lineRange = 10
)

// operandCounts is for each standard opcode.
var operandCounts = [opSpecial - 1]byte{0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1}

// A lineProgram is the line table of one unit.
type lineProgram struct {
	files, code []byte
	numbers     map[string]uint64
}

// number returns a file's number, and adds the file if it is new.
func (p *lineProgram) number(file string) uint64 {
	if p.numbers[file] == 0 {
		p.numbers[file] = uint64(len(p.numbers) + 1)
		// The name ends, and has no folder, time or size.
		p.files = append(append(p.files, words.Printable(file)...), 0, 0, 0, 0)
	}
	return p.numbers[file]
}

// addSequence adds the rows of one method, whose pc 0 is at address and whose code lasts until the pc end.
func (p *lineProgram) addSequence(spans []span, address uint64, end int) {
	pc, file, line := spans[0].pc, uint64(1), 1
	b := le.AppendUint64(append(p.code, opExtended, 1+addressSize, opSetAddress), address+uint64(2*pc))
	for _, s := range spans {
		f := s.frames[0]
		if next := p.number(f.File); next != file {
			b, file = binary.AppendUvarint(append(b, opSetFile), next), next
		}
		units, lines := s.pc-pc, f.Line-line
		if lines < lineBase || lines >= lineBase+lineRange {
			b, lines = appendSLEB(append(b, opAdvanceLine), lines), 0
		}
		op := opSpecial + lines - lineBase
		if op+units*lineRange > 0xff {
			b, units = binary.AppendUvarint(append(b, opAdvancePC), uint64(units)), 0
		}
		b, pc, line = append(b, byte(op+units*lineRange)), s.pc, f.Line
	}
	p.code = append(binary.AppendUvarint(append(b, opAdvancePC), uint64(end-pc)), opExtended, 1, opEndSequence)
}

// appendTo appends the table with its header.
func (p *lineProgram) appendTo(b []byte) []byte {
	const unitBytes, operationsPerInstruction, isStatement, endOfList = 2, 1, 1, 0
	start := len(b)
	b = append(b, 0, 0, 0, 0, dwarfVersion, 0)
	header := len(b)
	b = append(b, 0, 0, 0, 0, unitBytes, operationsPerInstruction, isStatement, lineBase&0xff, lineRange, opSpecial)
	b = append(append(b, operandCounts[:]...), endOfList)
	b = append(append(b, p.files...), endOfList)
	setLength(b[header:])
	b = append(b, p.code...)
	setLength(b[start:])
	return b
}

func appendSLEB(b []byte, n int) []byte {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		b = append(b, byte(n)|0x80)
	}
	return append(b, byte(n)&0x7f)
}
