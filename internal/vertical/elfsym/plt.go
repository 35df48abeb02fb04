package elfsym

import (
	"cmp"
	"debug/elf"
	"errors"
	"slices"
)

const pltSuffix = "@plt"

// A pltLayout is the bytes of a section before its stubs, of each stub, and after them.
type pltLayout struct {
	section          string
	head, stub, tail uint64
}

var x86Layouts = []pltLayout{{".plt.sec", 0, 16, 0}, {".plt", 16, 16, 0}, {".plt", 16, 16, 16}}

// plts has for each processor the relocations that get a stub, and the layouts of GNU's and LLVM's linkers.
var plts = map[elf.Machine]struct {
	jumpSlot, indirect uint32
	layouts            []pltLayout
}{
	elf.EM_X86_64: {uint32(elf.R_X86_64_JMP_SLOT), uint32(elf.R_X86_64_IRELATIVE), x86Layouts},
	elf.EM_386:    {uint32(elf.R_386_JMP_SLOT), uint32(elf.R_386_IRELATIVE), x86Layouts},
	elf.EM_AARCH64: {uint32(elf.R_AARCH64_JUMP_SLOT), uint32(elf.R_AARCH64_IRELATIVE),
		[]pltLayout{{".plt", 32, 16, 0}, {".plt", 32, 24, 0}, {".plt", 32, 16, 32}}},
	elf.EM_ARM:   {uint32(elf.R_ARM_JUMP_SLOT), uint32(elf.R_ARM_IRELATIVE), []pltLayout{{".plt", 32, 16, 0}, {".plt", 20, 12, 0}, {".plt", 20, 16, 0}}},
	elf.EM_RISCV: {uint32(elf.R_RISCV_JUMP_SLOT), 58, []pltLayout{{".plt", 32, 16, 0}}},
}

// A slot is an entry of the GOT that a stub jumps through. That of an indirect function has no name.
type slot struct {
	address uint64
	name    string
}

// addPLT names the stubs, which are in the order of their slots. It names none unless a layout fits exactly.
func (f *File) addPLT(e *elf.File) error {
	all, err := readSlots(e)
	if err != nil {
		return err
	}
	// LLVM's linker keeps the stubs of indirect functions elsewhere.
	named := slices.DeleteFunc(slices.Clone(all), func(s slot) bool { return s.name == "" })
	for _, slots := range [][]slot{all, named} {
		for _, layout := range plts[e.Machine].layouts {
			section := e.Section(layout.section)
			if section == nil || section.Size != layout.head+layout.stub*uint64(len(slots))+layout.tail {
				continue
			}
			for i, s := range slots {
				if start := section.Addr + layout.head + layout.stub*uint64(i); s.name != "" {
					f.symbols = append(f.symbols, symbol{start: start, end: start + layout.stub, name: s.name + pltSuffix})
				}
			}
			return nil
		}
	}
	return nil
}

func readSlots(e *elf.File) ([]slot, error) {
	section, words := e.Section(".rela.plt"), 3
	if section == nil {
		section, words = e.Section(".rel.plt"), 2
	}
	plt, known := plts[e.Machine]
	if !known || section == nil || section.Type == elf.SHT_NOBITS {
		return nil, nil
	}
	symbols, err := e.DynamicSymbols()
	if err != nil && !errors.Is(err, elf.ErrNoSymbols) {
		return nil, err
	}
	table, err := section.Data()
	var slots []slot
	for size := words * wordSize(e); len(table) >= size; table = table[size:] {
		address, kind, index := relocation(e, table)
		switch {
		case kind == plt.indirect:
			slots = append(slots, slot{address: address})
		case kind == plt.jumpSlot && index > 0 && uint64(index) <= uint64(len(symbols)):
			slots = append(slots, slot{address, symbols[index-1].Name})
		}
	}
	slices.SortFunc(slots, func(a, b slot) int { return cmp.Compare(a.address, b.address) })
	return slots, err
}

func wordSize(e *elf.File) int {
	if e.Class == elf.ELFCLASS64 {
		return 8
	}
	return 4
}

func relocation(e *elf.File, entry []byte) (address uint64, kind, symbol uint32) {
	if e.Class == elf.ELFCLASS64 {
		info := e.ByteOrder.Uint64(entry[8:])
		return e.ByteOrder.Uint64(entry), elf.R_TYPE64(info), elf.R_SYM64(info)
	}
	info := e.ByteOrder.Uint32(entry[4:])
	return uint64(e.ByteOrder.Uint32(entry)), elf.R_TYPE32(info), elf.R_SYM32(info)
}
