package ir

import (
	"fmt"
	"strconv"
	"strings"
)

var condNames = [...]string{"always", "eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"}

var kindNames = [...]string{
	Add: "add", Sub: "sub", And: "and", Or: "or", Xor: "xor", Mul: "mul", Shl: "shl", Shr: "shr", Sar: "sar",
	Address: "address", Extend: "extend", Insert: "insert", Select: "select", Thread: "thread", Forget: "forget",
	Load: "load", Store: "store", LoadVector: "load", StoreVector: "store",
	ToVector: "move", FromVector: "move", CopyVector: "move", ForgetVector: "forget",
	Syscall: "syscall", Jump: "jump", JumpZero: "jumpzero", JumpNonzero: "jumpnonzero", Call: "call",
	JumpReg: "jumpreg", CallReg: "callreg", Return: "return", Trap: "trap",
}

var regNames = [...]string{LR: "lr", SP: "sp", T0: "t0", T1: "t1", Zero: "zero"}

func (r Reg) String() string {
	if r >= LR && r < Registers {
		return regNames[r]
	}
	return "r" + strconv.Itoa(int(r))
}

func (c Cond) String() string { return name(condNames[:], int(c)) }

func name(names []string, i int) string {
	if i < len(names) {
		return names[i]
	}
	return "?" + strconv.Itoa(i)
}

// String shows the fields that the operation's kind uses, and no others. A size follows the name of the kind, and
// v[n] is offset n in the file of SIMD registers:
//
//	r0 = add8 zero, 5            zero, flags = sub4 r1, r2<<3     ne: jump 0x1f00
//	r0 = load2s [r1 + r2<<1]     store8 [sp - 16], lr             v[16] = load16 [r0 + 32]
func (op Op) String() string {
	text := op.effect()
	if op.Cond != Always {
		return op.Cond.String() + ": " + text
	}
	return text
}

func (op Op) effect() string {
	kind := name(kindNames[:], int(op.Kind))
	sized := kind + strconv.Itoa(int(op.Size))
	if op.Signed && (op.Kind == Load || op.Kind == Extend) {
		sized += "s"
	}
	dst := op.Dst.String()
	if op.SetsFlags {
		dst += ", flags"
	}
	switch op.Kind {
	case Add, Sub, And, Or, Xor, Mul, Shl, Shr, Sar:
		return fmt.Sprintf("%s = %s %s, %s", dst, sized, op.A, op.sum(Zero))
	case Address:
		return fmt.Sprintf("%s = %s %#x", dst, kind, uint64(op.Imm))
	case Extend:
		return fmt.Sprintf("%s = %s %s", dst, sized, op.A)
	case Insert:
		return fmt.Sprintf("%s = %s %s, %s at %d", dst, sized, op.A, number(op.Imm), op.Shift)
	case Select:
		return fmt.Sprintf("%s = %s %s, %s, %s", dst, sized, Cond(op.Imm), op.A, op.B)
	case Thread, Forget:
		return dst + " = " + kind
	case Load:
		return fmt.Sprintf("%s = %s [%s]", dst, sized, op.sum(op.A))
	case Store:
		return fmt.Sprintf("%s [%s], %s", sized, op.sum(op.A), op.Dst)
	case LoadVector:
		return fmt.Sprintf("v[%d] = %s [%s]", op.Vector, sized, op.sum(op.A))
	case StoreVector:
		return fmt.Sprintf("%s [%s], v[%d]", sized, op.sum(op.A), op.Vector)
	case ToVector:
		return fmt.Sprintf("v[%d] = %s %s", op.Vector, sized, op.A)
	case FromVector:
		return fmt.Sprintf("%s = %s v[%d]", dst, sized, op.Vector)
	case CopyVector:
		return fmt.Sprintf("v[%d] = %s v[%d]", op.Vector, sized, op.Imm)
	case ForgetVector:
		return fmt.Sprintf("v[%d] = %s", op.Vector, sized)
	case Jump, Call:
		return fmt.Sprintf("%s %#x", kind, uint64(op.Imm))
	case JumpZero, JumpNonzero:
		return fmt.Sprintf("%s %s, %#x", sized, op.A, uint64(op.Imm))
	case JumpReg, CallReg, Return:
		return kind + " " + op.A.String()
	}
	return kind
}

// sum shows base + X without its terms that are zero.
func (op Op) sum(base Reg) string {
	var terms []string
	if base != Zero {
		terms = append(terms, base.String())
	}
	if op.B != Zero {
		index := op.B.String()
		if op.Shift != 0 {
			index += "<<" + strconv.Itoa(int(op.Shift))
		}
		terms = append(terms, index)
	}
	if op.Imm != 0 || len(terms) == 0 {
		terms = append(terms, number(op.Imm))
	}
	return strings.Replace(strings.Join(terms, " + "), "+ -", "- ", 1)
}

// number shows small numbers in decimal, and those that are more likely masks or addresses in hexadecimal.
func number(n int64) string {
	if -4096 < n && n < 4096 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%#x", n)
}

// Text shows the operations of an instruction on one line.
func Text(ops []Op) string {
	texts := make([]string, len(ops))
	for i, op := range ops {
		texts[i] = op.String()
	}
	return strings.Join(texts, "; ")
}
