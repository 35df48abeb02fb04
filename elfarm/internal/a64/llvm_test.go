package a64

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dexwright/dexwright/elfarm/internal/ir"
	"github.com/dexwright/dexwright/testapks"
)

// effects is what llvm-objdump's text says of an instruction, or what its operations do.
type effects struct {
	general, vectors uint32 // the registers written, a bit for each
	flags            bool
	loads, stores    bool
	control          ir.Kind // or 0
	conditional      bool
	target           uint64 // of a branch, adr, adrp or literal
}

func effectsOf(ops []ir.Op) (e effects) {
	for _, op := range ops {
		e.flags = e.flags || op.SetsFlags
		e.loads = e.loads || op.Kind == ir.Load || op.Kind == ir.LoadVector
		e.stores = e.stores || op.Kind == ir.Store || op.Kind == ir.StoreVector
		switch op.Kind {
		case ir.Store, ir.StoreVector:
		case ir.LoadVector, ir.ToVector, ir.CopyVector, ir.ForgetVector:
			e.vectors |= 1 << (op.Vector / 16)
		case ir.Jump, ir.JumpZero, ir.JumpNonzero, ir.Call:
			e.control, e.conditional, e.target = op.Kind, op.Cond != ir.Always, uint64(op.Imm)
		case ir.JumpReg, ir.CallReg, ir.Return:
			e.control, e.target = op.Kind, uint64(op.A)
		case ir.Syscall, ir.Trap:
			e.control = op.Kind
		case ir.Address:
			e.target = uint64(op.Imm)
			fallthrough
		default:
			e.general |= 1 << op.Dst // the temporaries are shifted out
		}
	}
	return e
}

// A mnemonic is what an instruction's name says of it.
type mnemonic struct {
	control              ir.Kind
	flags, loads, stores bool
	firstWritten         int // the operands that are written
	written              int
}

var (
	controls = map[string]ir.Kind{
		"b": ir.Jump, "bc": ir.Jump, "bl": ir.Call, "cbz": ir.JumpZero, "tbz": ir.JumpZero, "cbnz": ir.JumpNonzero, "tbnz": ir.JumpNonzero,
		"br": ir.JumpReg, "braa": ir.JumpReg, "brab": ir.JumpReg, "braaz": ir.JumpReg, "brabz": ir.JumpReg,
		"blr": ir.CallReg, "blraa": ir.CallReg, "blrab": ir.CallReg, "blraaz": ir.CallReg, "blrabz": ir.CallReg,
		"ret": ir.Return, "retaa": ir.Return, "retab": ir.Return, "svc": ir.Syscall, "brk": ir.Trap, "hlt": ir.Trap, "udf": ir.Trap,
	}
	onlyFlags = regexp.MustCompile(`^(cmpp?|cmn|tst|ccm[pn]|fcc?mpe?|rmif|setf(8|16)|cfinv|xaflag|axflag|cterm..)$`)
	alsoFlags = regexp.MustCompile(`^(adds|subs|negs|adcs|sbcs|ngcs|ands|bics|subps|fjcvtzs)$`)
	// Signatures and tags are left out on purpose.
	inert      = regexp.MustCompile(`^(pac[id].*|aut.*|xpac.*|ldg|stg|st2g|prf.*|msr|sys|dc|ic|at|tlbi|cfp|dvp|cpp|wf[ei]t)$`)
	atomic     = regexp.MustCompile(`^(swp|(ld|st)(add|clr|eor|set|[su]max|[su]min))`)
	privileged = regexp.MustCompile(`^(hvc|smc|dcps.|eret.*|drps|ldgm|stgm|stzgm)$`)
)

func classify(name string) mnemonic {
	base, _, _ := strings.Cut(name, ".")
	switch {
	case controls[base] != 0:
		return mnemonic{control: controls[base]}
	case onlyFlags.MatchString(name):
		return mnemonic{flags: true}
	case inert.MatchString(name):
		return mnemonic{}
	case atomic.MatchString(name) && strings.HasPrefix(name, "st"):
		return mnemonic{loads: true, stores: true}
	case atomic.MatchString(name):
		return mnemonic{loads: true, stores: true, firstWritten: 1, written: 1}
	case strings.HasPrefix(name, "casp"):
		return mnemonic{loads: true, stores: true, written: 2}
	case strings.HasPrefix(name, "cas"):
		return mnemonic{loads: true, stores: true, written: 1}
	case strings.HasPrefix(name, "ld"):
		return mnemonic{loads: true, written: 4}
	case strings.HasPrefix(name, "stx"), strings.HasPrefix(name, "stlx"):
		return mnemonic{stores: true, written: 1}
	case strings.HasPrefix(name, "st"):
		return mnemonic{stores: true}
	}
	return mnemonic{written: 1, flags: alsoFlags.MatchString(name)}
}

// write notes an operand as written, if it is a register that the IR follows.
func (e *effects) write(operand string) {
	operand, _, _ = strings.Cut(strings.Trim(operand, "{} "), ".")
	if operand == "sp" || operand == "wsp" {
		e.general |= 1 << ir.SP
	} else if operand == "" {
		return
	} else if n, err := strconv.Atoi(operand[1:]); err == nil && strings.ContainsAny(operand[:1], "wx") {
		e.general |= 1 << n
	} else if err == nil && strings.ContainsAny(operand[:1], "bhsdqvz") {
		e.vectors |= 1 << n
	}
}

func parseEffects(name string, m mnemonic, text string) effects {
	e := effects{control: m.control, flags: m.flags, loads: m.loads, stores: m.stores}
	text, _, _ = strings.Cut(text, "//")
	text, _, symbolic := strings.Cut(text, " <")
	registers, address, _ := strings.Cut(strings.TrimSpace(text), ", [")
	operands := strings.Split(registers, ", ")
	for i, operand := range operands {
		if m.firstWritten <= i && i < m.firstWritten+m.written {
			e.write(operand)
		}
	}
	if strings.HasSuffix(address, "!") || strings.Contains(address, "], ") {
		e.write(address[:strings.IndexAny(address, ",]")])
	}
	last := operands[len(operands)-1]
	if hex, ok := strings.CutPrefix(last, "0x"); (ok || symbolic) && name != "prfm" {
		e.target, _ = strconv.ParseUint(hex, 16, 64)
	}
	switch {
	case m.control == ir.Jump:
		e.conditional = name != "b" && !strings.HasSuffix(name, ".al") && !strings.HasSuffix(name, ".nv")
	case m.control >= ir.JumpReg && m.control <= ir.Return:
		e.target = uint64(ir.LR)
		if operands[0] == "xzr" {
			e.target = uint64(ir.Zero)
		} else if operands[0] != "" {
			e.target, _ = strconv.ParseUint(operands[0][1:], 10, 8)
		}
	case name == "msr":
		e.flags = operands[0] == "NZCV"
	case name == "dc":
		e.stores = operands[0] == "zva"
	}
	return e
}

// disassemble returns llvm-objdump's name and operands for each word, as if the first were at address 0.
func disassemble(t *testing.T, words []uint32) (names, operands []string) {
	raw, object := filepath.Join(t.TempDir(), "words"), filepath.Join(t.TempDir(), "words.o")
	code, _ := binary.Append(nil, binary.LittleEndian, words)
	if err := os.WriteFile(raw, code, 0o600); err != nil {
		t.Fatal(err)
	}
	testapks.Run(t, "llvm-objcopy", "-I", "binary", "-O", "elf64-littleaarch64", "--rename-section=.data=.text,code", "--strip-all", raw, object)
	listing := testapks.Run(t, "llvm-objdump", "-D", "-z", "-j", ".text", "--no-show-raw-insn",
		"--mattr=+v8.6a,+hbc,+mte,+fullfp16,+fp16fml,+aes,+sha2,+sha3,+sm4,+sve2", object)
	for line := range strings.Lines(listing) {
		if fields := strings.SplitN(strings.TrimSpace(line), "\t", 3); len(fields) > 1 && strings.HasPrefix(line, " ") {
			names, operands = append(names, fields[1]), append(operands, strings.Join(fields[2:], ""))
		}
	}
	if len(names) != len(words) {
		t.Fatalf("llvm-objdump printed %d instructions for %d words", len(names), len(words))
	}
	return names, operands
}

// judge compares the lifter with llvm-objdump. A word that LLVM rejects must be undefined, unless it is in one of the
// groups that the lifter takes whole.
func judge(t *testing.T, words []uint32) {
	names, operands := disassemble(t, words)
	var l Lifter
	var ops []ir.Op
	mnemonics, complaints, tolerated := map[string]mnemonic{}, map[string]int{}, 0
	for i, word := range words {
		var ok bool
		ops, ok = l.Lift(ops[:0], word, 4*uint64(i))
		name := names[i]
		if !ok && word&0xffd80000 == 0xd5000000 && (name == "msr" || name == "mrs") {
			name = "<unknown>" // LLVM makes up a register where no app has one
		}
		m, known := mnemonics[name]
		if !known {
			m = classify(name)
			mnemonics[name] = m
		}
		got, want := effectsOf(ops), parseEffects(name, m, operands[i])
		if _, text, _ := strings.Cut(operands[i], "#"); name == "adr" && operands[i][0] == 'x' {
			offset, _ := strconv.Atoi(text)
			want.target = uint64(4*i + offset)
		}
		if isSVE := field(word, 25, 4) == 2; isSVE && want.general|want.vectors == 0 && !want.loads && !want.stores {
			want.flags = got.flags // forgotten whenever a predicate is written
		}
		if flaw := flawIn(ops); flaw != "" {
			t.Fatalf("%08x is lifted to %s, which %s", word, ir.Text(ops), flaw)
		}
		switch {
		case name == "<unknown>" && ok && isLenient(word):
			tolerated++
		case !ok && (name == "<unknown>" || privileged.MatchString(name)):
		case !ok || name == "<unknown>" || got != want:
			kind := fmt.Sprint(name, word>>24)
			if complaints[kind]++; complaints[kind] <= 2 {
				t.Errorf("%08x %s %s: lifted (%v) to %s\n got %+v\nwant %+v", word, name, operands[i], ok, ir.Text(ops), got, want)
			}
		}
	}
	t.Logf("%d words with %d mnemonics; %d that LLVM rejects were lifted", len(words), len(mnemonics), tolerated)
}

// isLenient reports whether a word is SIMD, where holes are not told apart; SVE, of which arm64asm knows more than this
// LLVM; or a load or store with a should-be-one field or repeated register, which a processor may still run.
func isLenient(word uint32) bool {
	return field(word, 25, 3) == 7 || field(word, 25, 4) == 2 || field(word, 24, 6) == 8 || word&0x3fe0fc00 == 0x38a0c000
}

// corpusCode returns the .text of each ARM64 library, by source.
func corpusCode(t testing.TB) map[string][]uint32 {
	code := map[string][]uint32{}
	for _, library := range testapks.Libraries(t) {
		if library.ABI != "arm64-v8a" {
			continue
		}
		file, err := elf.Open(library.Path)
		if err != nil {
			t.Fatal(err)
		}
		text, err := file.Section(".text").Data()
		if err := errors.Join(err, file.Close()); err != nil {
			t.Fatal(err)
		}
		words := make([]uint32, len(text)/4)
		for i := range words {
			words[i] = binary.LittleEndian.Uint32(text[4*i:])
		}
		code[library.Source] = words
	}
	return code
}

func TestCorpusAgreesWithLLVM(t *testing.T) {
	t.Parallel()
	const eachShape = 100
	words, counts := map[uint32]bool{}, map[uint32]int{}
	code := corpusCode(t)
	for _, source := range slices.Sorted(maps.Keys(code)) {
		for _, word := range code[source] {
			if shape := shapeOf(word); (testapks.Everything() || counts[shape] < eachShape) && !words[word] {
				words[word] = true
				counts[shape]++
			}
		}
	}
	judge(t, slices.Sorted(maps.Keys(words)))
}

// Random words find what compilers do not emit, and words near each row of the tables what random ones would miss.
func TestRandomWordsAgreeWithLLVM(t *testing.T) {
	t.Parallel()
	count := 100
	if testapks.Everything() {
		count = 3000
	}
	random := rand.New(rand.NewPCG(1, 2))
	var words []uint32
	around := func(mask, value uint32) {
		for range count {
			word := value | random.Uint32()&^mask
			words = append(words, word, word^1<<random.IntN(32), word|31<<(5*random.IntN(3))&^mask)
		}
	}
	for _, e := range extensions {
		around(e.mask, e.value)
	}
	for _, c := range classes {
		around(c.mask, c.value)
	}
	around(0xfffff01f, 0xd503201f) // hints
	around(0xff9ffc1f, 0xd61f0000) // br, blr, ret
	for range 600 * count {
		words = append(words, random.Uint32())
	}
	judge(t, words)
}

func BenchmarkLiftSQLiteFromCold(b *testing.B) {
	words := corpusCode(b)["sqlite-cordova"]
	ops, shapes := make([]ir.Op, 0, 32), 0
	b.ReportAllocs()
	for b.Loop() {
		var l Lifter
		for i, word := range words {
			ops, _ = l.Lift(ops[:0], word, 4*uint64(i))
		}
		shapes = len(l.rules)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(words)), "ns/instruction")
	b.ReportMetric(float64(shapes), "shapes")
}
