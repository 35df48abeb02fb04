package resolve

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
	"sort"

	"github.com/dexwright/dexwright/internal/vertical/elfsym"
)

// A stripped is what is left to know of a libart that exports neither its interpreter nor its JNI functions.
type stripped struct {
	symbols *elfsym.File
	// functions are those of the unwind table, in the order of their addresses.
	functions []function
	// jni names the functions in JNIEnv's tables, by their addresses.
	jni map[uint64]string
}

type function struct {
	start, size uint64
	// runsBytecode says that its unwind rules tell where the dex pc is.
	runsBytecode bool
}

// unnamedInterpreter stands for each function of the interpreter that has no symbol.
const unnamedInterpreter = "art::interpreter::[stripped]"

// readStripped learns nothing from a file that it cannot read, whose frames then stay unnamed.
func readStripped(path string, symbols *elfsym.File) *stripped {
	s := &stripped{symbols: symbols}
	if file, err := elf.Open(path); err == nil {
		defer file.Close() //nolint:errcheck // Nothing was written.
		s.functions, s.jni = unwindTable(file), jniSlots(file)
	}
	return s
}

// name returns that of the function at an address, or "".
func (s *stripped) name(address uint64) string {
	i := sort.Search(len(s.functions), func(i int) bool { return s.functions[i].start > address }) - 1
	if i < 0 || address-s.functions[i].start >= s.functions[i].size {
		return ""
	}
	if name := s.jni[s.functions[i].start]; name != "" {
		return jniTable + "::" + name
	}
	// The linker keeps a source file's functions together, so one between two of the interpreter's is the interpreter's.
	if s.functions[i].runsBytecode || s.nextIsInterpreter(i, -1) && s.nextIsInterpreter(i, 1) {
		return unnamedInterpreter
	}
	return ""
}

// nextIsInterpreter looks at the nearest named function in a direction.
func (s *stripped) nextIsInterpreter(i, step int) bool {
	for i += step; i >= 0 && i < len(s.functions); i += step {
		if named, _ := s.symbols.Function(s.functions[i].start); named.Name != "" {
			return interpreterSymbol.MatchString(named.Name)
		}
	}
	return false
}

func sectionData(file *elf.File, name string) (data []byte, address uint64) {
	if section := file.Section(name); section != nil {
		if data, err := section.Data(); err == nil {
			return data, section.Addr
		}
	}
	return nil, 0
}

// unwindTable reads .eh_frame through its index, in the encoding of 32-bit offsets that all linkers use.
func unwindTable(file *elf.File) (functions []function) {
	index, indexAt := sectionData(file, ".eh_frame_hdr")
	rules, rulesAt := sectionData(file, ".eh_frame")
	if len(index) < 12 || string(index[:4]) != "\x01\x1b\x03\x3b" {
		return nil
	}
	word := binary.LittleEndian.Uint32
	for row := index[12:]; len(row) >= 8; row = row[8:] {
		at := indexAt + uint64(int32(word(row[4:]))) - rulesAt
		if at > uint64(len(rules)) || uint64(len(rules))-at < 16 {
			continue
		}
		entry := rules[at:]
		// ART pushes and drops the constant "DEX1" in the rule for the dex pc.
		marked := bytes.Contains(entry[:min(4+uint64(word(entry)), uint64(len(entry)))], []byte("\x0cDEX1\x13"))
		functions = append(functions, function{indexAt + uint64(int32(word(row))), uint64(word(entry[12:])), marked})
	}
	return functions
}

// jniSlots finds JNIEnv's tables, the plain and the checking one, by their shape: four empty slots and then a
// function in each of the others. A function that the linker has folded into several slots gets no name.
func jniSlots(file *elf.File) map[uint64]string {
	text, names, slots := file.Section(".text"), envFunctions(), pointers(file)
	found := map[uint64]string{}
	if text == nil {
		return found
	}
	for i := 4; i+len(names) <= len(slots); i++ {
		table := slots[i : i+len(names)]
		if slices.Max(slots[i-4:i]) != 0 || slices.ContainsFunc(table, func(p uint64) bool { return p-text.Addr >= text.Size }) {
			continue
		}
		for slot, address := range table {
			name := names[slot]
			if file.Machine == elf.EM_ARM {
				address &^= 1
			}
			if other, taken := found[address]; taken && other != name {
				name = ""
			}
			found[address] = name
		}
	}
	return found
}

// pointers returns the words of the constant data, as they are once the library is loaded at 0.
func pointers(file *elf.File) (words []uint64) {
	data, start := sectionData(file, ".data.rel.ro")
	if file.Class == elf.ELFCLASS32 {
		for ; len(data) >= 4; data = data[4:] {
			words = append(words, uint64(binary.LittleEndian.Uint32(data)))
		}
		return words
	}
	long := binary.LittleEndian.Uint64
	for ; len(data) >= 8; data = data[8:] {
		words = append(words, long(data))
	}
	for rows, _ := sectionData(file, ".rela.dyn"); len(rows) >= 24; rows = rows[24:] {
		if slot, symbol := (long(rows)-start)/8, long(rows[8:])>>32; slot < uint64(len(words)) && symbol == 0 {
			words[slot] = long(rows[16:])
		}
	}
	return words
}
