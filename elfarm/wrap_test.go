package elfarm_test

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
)

type instructionSet int

const (
	a64 instructionSet = iota
	a32
	thumb
)

func words(instructions ...uint32) (code []byte) {
	for _, word := range instructions {
		code = binary.LittleEndian.AppendUint32(code, word)
	}
	return code
}

// Where wrap puts things. The variables are zeros.
const (
	variablesAt = 0x1000
	codeAt      = 0x2000
	tablesAt    = 0x1000000
)

// wrap makes a library of some code. It exports the native methods LA;->f0, LA;->f1 and so on, at offsets in the code.
func wrap(set instructionSet, code []byte, offsets ...int) []byte {
	var tables []byte
	put := func(to *[]byte, values ...any) {
		for _, v := range values {
			*to, _ = binary.Append(*to, binary.LittleEndian, v)
		}
	}
	word := func(n int) any {
		if set == a64 {
			return uint64(n)
		}
		return uint32(n)
	}
	symbol := func(s elf.Sym32) any {
		if set == a64 {
			return elf.Sym64{Name: s.Name, Info: s.Info, Shndx: s.Shndx, Value: uint64(s.Value)}
		}
		return s
	}

	// The hash table has one bucket, whose chain runs down from the last symbol.
	put(&tables, []uint32{1, uint32(len(offsets) + 1), uint32(len(offsets)), 0})
	for i := range offsets {
		put(&tables, uint32(i))
	}
	symbols, names := len(tables), []byte{0}
	put(&tables, symbol(elf.Sym32{}))
	for i, offset := range offsets {
		address := uint32(codeAt + offset)
		if set == thumb {
			address++
		}
		put(&tables, symbol(elf.Sym32{Name: uint32(len(names)), Value: address, Info: elf.ST_INFO(elf.STB_GLOBAL, elf.STT_FUNC), Shndx: 1}))
		names = fmt.Appendf(names, "Java_A_f%d\x00", i)
	}
	strings := len(tables)
	tables = append(tables, names...)
	dynamic := len(tables)
	for _, entry := range []struct {
		tag   elf.DynTag
		value int
	}{{elf.DT_HASH, tablesAt}, {elf.DT_SYMTAB, tablesAt + symbols}, {elf.DT_STRTAB, tablesAt + strings}, {elf.DT_STRSZ, len(names)}, {}} {
		put(&tables, word(int(entry.tag)), word(entry.value))
	}

	const headers = 0x200
	class, machine, headerSize, segmentSize := elf.ELFCLASS32, elf.EM_ARM, 52, 32
	if set == a64 {
		class, machine, headerSize, segmentSize = elf.ELFCLASS64, elf.EM_AARCH64, 64, 56
	}
	file := []byte(elf.ELFMAG)
	put(&file, [12]byte{byte(class), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)}, elf.ET_DYN, machine, uint32(elf.EV_CURRENT),
		word(0), word(headerSize), word(0), uint32(0), []uint16{uint16(headerSize), uint16(segmentSize), 4, 0, 0, 0})
	segment := func(typ elf.ProgType, flags elf.ProgFlag, offset, address, inFile, inMemory int) {
		place := []any{word(offset), word(address), word(address), word(inFile), word(inMemory)}
		if put(&file, uint32(typ)); set == a64 {
			put(&file, flags)
			put(&file, append(place, word(1))...)
		} else {
			put(&file, append(place, flags, word(1))...)
		}
	}
	segment(elf.PT_LOAD, elf.PF_R|elf.PF_W, 0, variablesAt, 0, codeAt-variablesAt)
	segment(elf.PT_LOAD, elf.PF_R|elf.PF_X, headers+len(tables), codeAt, len(code), len(code))
	segment(elf.PT_LOAD, elf.PF_R, headers, tablesAt, len(tables), len(tables))
	segment(elf.PT_DYNAMIC, elf.PF_R, headers+dynamic, tablesAt+dynamic, len(tables)-dynamic, len(tables)-dynamic)
	return append(append(append(file, make([]byte, headers-len(file))...), tables...), code...)
}
