package dexsym

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/internal/mapping"
	"github.com/dexwright/dexwright/internal/words"
	"github.com/dexwright/dexwright/testapks"
	"github.com/dexwright/dexwright/testapks/fixture"
)

// A dumped is a method with code, as dexdump prints it.
type dumped struct {
	mapping.Member
	source       string
	header, size uint64
	offsets      []uint64
	positions    [][2]int // pc and line
}

func dexdump(t *testing.T, f *File) (methods []*dumped) {
	data, err := f.Part.ReadFile(f.Name)
	check(t, err)
	file := filepath.Join(t.TempDir(), "classes.dex")
	check(t, os.WriteFile(file, data, 0o600))
	number := func(text string, base int) uint64 {
		n, err := strconv.ParseInt(text, base, 64)
		check(t, err)
		return uint64(n)
	}
	var next dumped
	classStart := 0
	for line := range strings.Lines(testapks.Run(t, "dexdump", "-d", file)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch key = strings.TrimSpace(key); {
		case key == "Class descriptor":
			next.Class, classStart = strings.Trim(value, "'"), len(methods)
		case key == "name":
			next.Name = strings.Trim(value, "'")
		case key == "type":
			next.Signature = strings.Trim(value, "'")
		case key == "insns size":
			next.size = 2 * number(strings.Fields(value)[0], 10)
		case key == "source_file_idx" && !strings.HasPrefix(value, "-1"):
			for _, m := range methods[classStart:] {
				m.source = value[strings.Index(value, "(")+1 : len(value)-1]
			}
		case strings.HasPrefix(line, "        0x") && strings.Contains(line, " line=") && len(strings.Fields(line)) == 2:
			pc, n, _ := strings.Cut(key, " line=")
			m := methods[len(methods)-1]
			m.positions = append(m.positions, [2]int{int(number(pc, 0)), int(number(n, 10))})
		case len(line) > 48 && line[6] == ':' && line[47:49] == "|[":
			next.header = number(key, 16)
			methods = append(methods, new(next))
		case len(line) > 48 && line[6] == ':' && line[47] == '|':
			m := methods[len(methods)-1]
			m.offsets = append(m.offsets, number(key, 16))
		}
	}
	return methods
}

// want returns the frames at an offset as "name file:line". A stack trace has the first position at the pc, or else the
// last before it.
func (m *dumped) want(offset uint64, names *mapping.Map) (frames []string) {
	pc, line := int(offset-m.offsets[0])/2, -1
	for _, p := range m.positions {
		if p[0] <= pc {
			line = p[1]
		}
		if p[0] >= pc {
			break
		}
	}
	method := names.Method(m.Class, m.Name, m.Signature)
	stack := method.AtPC(pc)
	if line >= 0 {
		stack = method.AtLine(line)
	}
	for _, f := range stack {
		if names == nil && m.source != "" {
			f.File = m.source
		}
		folder, _ := path.Split(f.Class[1:])
		frames = append(frames, words.Printable(fmt.Sprintf("%s %s%s:%d", JavaName(f.Member), folder, f.File, f.Line)))
	}
	return frames
}

// addr2line returns the frames of each address as "name file:line".
func addr2line(t *testing.T, tool, file string, addresses []uint64) (stacks [][]string) {
	var input bytes.Buffer
	for _, address := range addresses {
		fmt.Fprintf(&input, "%#x\n", address)
	}
	lines := strings.Split(quietly(t, &input, tool, "-a", "-f", "-i", "-e", file), "\n")
	for len(lines) > 1 {
		if strings.HasPrefix(lines[0], "0x") {
			stacks, lines = append(stacks, nil), lines[1:]
		}
		last := &stacks[len(stacks)-1]
		*last, lines = append(*last, lines[0]+" "+strings.Replace(lines[1], ":?", ":0", 1)), lines[2:]
	}
	if len(stacks) != len(addresses) {
		t.Fatalf("%s answered for %d of %d addresses", tool, len(stacks), len(addresses))
	}
	return stacks
}

// quietly runs a tool, which must have nothing to complain of.
func quietly(t *testing.T, input *bytes.Buffer, tool string, args ...string) string {
	var complaints strings.Builder
	cmd := exec.Command(testapks.Tool(t, tool), args...)
	cmd.Stdin, cmd.Stderr = input, &complaints
	out, err := cmd.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s: %v: %.500s", tool, err, &complaints)
	}
	return string(out)
}

// judge has GNU's and LLVM's tools resolve every offset that dexdump prints. It returns how many have inlined frames.
func judge(t *testing.T, app string, names *mapping.Map) (inlined int) {
	index := read(t, app, names)
	table, file := writeELF(t, index, Options{})
	var addresses []uint64
	var frames [][]string
	var symbols []string
	for i, f := range index.Files {
		base, seen := table.Sections[i].Base, map[uint64]bool{}
		for _, m := range dexdump(t, f) {
			first := m.want(m.offsets[0], names)
			name, _, _ := strings.Cut(first[len(first)-1], " ")
			symbols = append(symbols, fmt.Sprintf("%016x %d %s", base+m.offsets[0], m.size, name))
			if !slices.ContainsFunc(f.At(m.offsets[len(m.offsets)-1]), func(found *Method) bool { return found.Member() == m.Member }) {
				t.Fatalf("%v is not at its last instruction", m.Member)
			}
			if seen[m.header] {
				continue
			}
			seen[m.header] = true
			addresses, frames = append(addresses, base+m.header), append(frames, first[len(first)-1:])
			for _, offset := range m.offsets {
				want := m.want(offset, names)
				if addresses, frames = append(addresses, base+offset), append(frames, want); len(want) > 1 {
					inlined++
				}
			}
		}
	}
	for _, tool := range []string{"addr2line", "llvm-addr2line"} {
		for i, got := range addr2line(t, tool, file, addresses) {
			if !slices.Equal(got, frames[i]) {
				t.Fatalf("%s has %q at %#x, want %q", tool, got, addresses[i], frames[i])
			}
		}
	}
	slices.Sort(symbols)
	for _, tool := range []string{"readelf", "llvm-readelf"} {
		if got := functions(t, tool, file); !slices.Equal(got, symbols) || len(got) == 0 {
			t.Errorf("%s lists %d symbols, which are not dexdump's %d", tool, len(got), len(symbols))
		}
	}
	quietly(t, new(bytes.Buffer), "readelf", "--all", "--debug-dump", "--lint", file)
	quietly(t, new(bytes.Buffer), "llvm-dwarfdump", "--debug-aranges", file)
	if said := quietly(t, new(bytes.Buffer), "llvm-dwarfdump", "--verify", file); strings.Contains(said, "warning:") {
		t.Errorf("%.500s", said)
	}
	t.Logf("%d methods, %d offsets, %d with inlined frames; warnings: %q", len(symbols), len(addresses), inlined, table.Warnings)
	return inlined
}

// functions returns the symbols as "address size name", sorted.
func functions(t *testing.T, tool, file string) (symbols []string) {
	for line := range strings.Lines(quietly(t, new(bytes.Buffer), tool, "--wide", "--syms", file)) {
		if f := strings.Fields(line); len(f) == 8 && f[3] == "FUNC" {
			size, err := strconv.ParseUint(f[2], 0, 64)
			check(t, err)
			symbols = append(symbols, fmt.Sprint(f[1], " ", size, " ", f[7]))
		}
	}
	slices.Sort(symbols)
	return symbols
}

func TestToolsResolveAsDexdump(t *testing.T) {
	judge(t, testapks.Sample(t), nil)
	judge(t, fixture.WriteZip(t, filepath.Join(t.TempDir(), "two.zip"), []fixture.File{
		{Name: "classes.dex", Data: fixture.DexOf(t, testapks.Sample(t))}, {Name: "classes2.dex", Data: sharedCode(t)},
	}), nil)
	for _, app := range testapks.Corpus(t) {
		if app.Instructions < 40_000 || testapks.Everything() {
			t.Run(app.Name, func(t *testing.T) { judge(t, app.Path, nil) })
		}
	}
}

func TestToolsResolveShrunkPrograms(t *testing.T) {
	for _, program := range testapks.Shrunk(t) {
		t.Run(program.Name, func(t *testing.T) {
			judge(t, program.Path, nil)
			if judge(t, program.Path, readMapping(t, program.Mapping)) == 0 {
				t.Error("no inlined frame was judged")
			}
		})
	}
}
