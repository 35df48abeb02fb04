package jni

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"slices"
)

// headSize is the length of an ELF header up to and including its machine.
const headSize = 20

type target struct {
	class   elf.Class
	machine elf.Machine
}

type knownABI struct {
	name string
	target
}

// knownABIs lists every ABI that Android has had. Of two that have one header, the first is assumed.
var knownABIs = []knownABI{
	{"arm64-v8a", target{elf.ELFCLASS64, elf.EM_AARCH64}},
	{"armeabi-v7a", target{elf.ELFCLASS32, elf.EM_ARM}},
	{"armeabi", target{elf.ELFCLASS32, elf.EM_ARM}},
	{"x86", target{elf.ELFCLASS32, elf.EM_386}},
	{"x86_64", target{elf.ELFCLASS64, elf.EM_X86_64}},
	{"riscv64", target{elf.ELFCLASS64, elf.EM_RISCV}},
	{"mips", target{elf.ELFCLASS32, elf.EM_MIPS}},
	{"mips64", target{elf.ELFCLASS64, elf.EM_MIPS}},
}

var errNotELF = errors.New("is not ELF, so it may be packed or encrypted")

// folderABI returns the ABI that the file's folder is named after, or "".
func folderABI(name string) string {
	folder := path.Base(path.Dir(name))
	if slices.ContainsFunc(knownABIs, func(a knownABI) bool { return a.name == folder }) {
		return folder
	}
	return ""
}

// abiOf tells a file's ABI by its folder, or else by its header.
func abiOf(f file) (string, error) {
	head, err := f.head()
	switch {
	case err != nil:
		return "", fmt.Errorf("cannot be read: %w", err)
	case !bytes.HasPrefix(head, []byte(elf.ELFMAG)):
		return "", errNotELF
	case len(head) < headSize:
		return "", errors.New("is cut short in its ELF header")
	case elf.Data(head[elf.EI_DATA]) != elf.ELFDATA2LSB:
		return "", errors.New("is not little-endian, as Android's libraries are")
	}
	t := target{elf.Class(head[elf.EI_CLASS]), elf.Machine(binary.LittleEndian.Uint16(head[headSize-2:]))}
	folder := folderABI(f.name)
	first := slices.IndexFunc(knownABIs, func(a knownABI) bool { return a.target == t })
	switch {
	case first < 0:
		return "", fmt.Errorf("is for a processor that Android does not run on (%v, %v)", t.machine, t.class)
	case slices.Contains(knownABIs, knownABI{folder, t}):
		return folder, nil
	case folder != "" && !f.alone:
		return "", fmt.Errorf("holds %s code in the folder for %s; extract it to analyse it", knownABIs[first].name, folder)
	}
	return knownABIs[first].name, nil
}
