// Package ir is the small language that A32, Thumb and A64 instructions are lifted to.
//
// It keeps what a search for calls needs: integer and address arithmetic, memory accesses, condition flags and
// control flow. Whatever else an instruction writes is forgotten, never left stale. For example:
//
//	ldr r3, [r2, #8]!     r2 = add4 r2, 8; r3 = load4 [r2]
//	it ne; blxne r3       ne: callreg r3
//
// The program counter is no register. A lifter knows the instruction's address, and emits [Address].
package ir

// A Reg is a general register. The stack pointer and the link register have the same numbers in every instruction set.
type Reg uint8

// Registers 0 to 29 are r0 to r12, or x0 to x29.
const (
	LR Reg = 30
	SP Reg = 31
	// T0 and T1 hold values between the operations of one instruction.
	T0 Reg = 32
	T1 Reg = 33
	// Zero reads as 0, and discards what is written to it.
	Zero Reg = 34

	Registers = 35
)

// A Cond says when an operation happens. Its order is ARM's, after Always.
type Cond uint8

// The conditions.
const (
	Always Cond = iota
	EQ
	NE
	CS
	CC
	MI
	PL
	VS
	VC
	HI
	LS
	GE
	LT
	GT
	LE
)

// Condition converts the four-bit condition field of an instruction.
func Condition(field uint32) Cond {
	if field >= 14 {
		return Always
	}
	return Cond(field + 1)
}

// A Kind is what an operation does. Below, X is the operand (B << Shift) + Imm, so an operation on an immediate has
// B == Zero.
type Kind uint8

// The kinds of operation.
const (
	// Dst = A op X, in Size bytes: 4, or 8. A result of 4 bytes is zero-extended. A move or a constant is an Add to Zero.
	// A comparison has Dst == Zero and SetsFlags. With SetsFlags, Add and Sub set N, Z, C and V; the others set N and Z
	// from the result, and make C and V unknown.
	Add Kind = iota
	Sub
	And
	Or
	Xor
	Mul
	Shl // shifts by X, which gives 0 or the sign if X is the width or more
	Shr
	Sar

	Address // Dst = the library's own address Imm, as from adr, adrp or a read of pc
	Extend  // Dst = the low Size bytes of A, Signed or not, widened to a whole register
	Insert  // Dst = A with the 16 bits at Shift replaced by Imm, in Size bytes, as by movt and movk
	Select  // Dst = A if Cond(Imm) holds, else B, in Size bytes
	Thread  // Dst = the pointer to the thread's own memory
	Forget  // Dst becomes unknown, and with SetsFlags so do the flags

	Load  // Dst = the Size bytes at A + X, Signed or not, widened to a whole register
	Store // the Size bytes at A + X = Dst

	// The SIMD registers are one file of bytes: q1, or v1, starts at 16, and on ARM d1 at 8 and s1 at 4. Vector is an
	// offset in that file, and Size may be up to 128.
	LoadVector   // Size bytes at Vector = those at A + X
	StoreVector  // Size bytes at A + X = those at Vector
	ToVector     // Size bytes at Vector = A
	FromVector   // Dst = the Size bytes at Vector, zero-extended
	CopyVector   // Size bytes at Vector = those at offset Imm of the file
	ForgetVector // Size bytes at Vector become unknown

	Syscall // a system call; the interpreter knows its registers

	// The rest end an instruction, and a basic block. A target in Thumb code has bit 0 set. Calls write LR by themselves.
	Jump        // to Imm
	JumpZero    // to Imm, if the low Size bytes of A are zero
	JumpNonzero // to Imm, if they are not
	Call        // of Imm
	JumpReg     // to A
	CallReg     // of A
	Return      // a JumpReg in the form that compilers use to return: ret, bx lr, mov pc, lr, or pc loaded from sp
	Trap        // control goes nowhere: a breakpoint, or an undefined encoding
)

// An Op is one operation. A register that its kind does not use is ignored.
type Op struct {
	Imm       int64
	Vector    uint16
	Kind      Kind
	Cond      Cond // every operation of a conditional instruction has it, and only the last may set flags
	Dst, A, B Reg
	Shift     uint8
	Size      uint8
	Signed    bool
	SetsFlags bool
}

// EndsBlock reports whether control may go elsewhere than to the next instruction.
func (k Kind) EndsBlock() bool { return k >= Jump }
