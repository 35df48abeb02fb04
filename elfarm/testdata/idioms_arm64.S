// Idioms of real libraries that clang does not write for the fixtures.
	.macro native name
	.globl Java_A_\name
	.type Java_A_\name, %function
Java_A_\name:
	.endm
	.macro jni index
	ldr x8, [x0]
	ldr x8, [x8, #8 * \index]
	br x8
	.endm
	.set FindClass, 6
	.set ExceptionDescribe, 16
	.set ExceptionClear, 17

// GCC keeps a jump table's address in the stack, across a call that gets a pointer into it.
	native spilledTable
	stp x19, x30, [sp, #-48]!
	stp x20, x21, [sp, #16]
	mov x19, x0
	mov w20, w2
	adrp x1, spilled
	add x1, x1, :lo12:spilled
	str x1, [sp, #40]
	add x0, sp, #32
	bl time
	cmp w20, #1
	b.hi 1f
	ldr x1, [sp, #40]
	ldrb w0, [x1, w20, uxtw]
	adr x1, 1f
	add x0, x1, w0, sxtb #2
	br x0
1:	brk #0
2:	mov x0, x19
	ldp x20, x21, [sp, #16]
	ldp x19, x30, [sp], #48
	jni ExceptionClear
	.pushsection .rodata
spilled:
	.byte 0, (2b - 1b) / 4
	.popsection

// A switch whose default is unreachable has no check of its index. What follows its table leads into another function.
	native uncheckedTable
	adrp x9, unchecked
	add x9, x9, :lo12:unchecked
	adr x10, 1f
	ldrb w11, [x9, x2]
	add x10, x10, x11, lsl #2
	br x10
1:	jni ExceptionClear
2:	ret
3:	nop
	nop
	nop
	nop
	jni ExceptionDescribe
	.pushsection .rodata
unchecked:
	.byte 0, (2b - 1b) / 4, (3b - 1b) / 4 + 1, (3b - 1b) / 4 + 2, (3b - 1b) / 4 + 3, (3b - 1b) / 4
	.popsection

// Whatever the table seems to be, a function that gets a pointer to the stack in place of the JNIEnv is not JNI's.
	native otherReceiver
	ldr x8, [x0]
	ldr x8, [x8, #8 * FindClass]
	mov x0, sp
	br x8

// A table of labels runs on into one of functions, which cannot be cases while the frame is there.
	native labelTable
	sub sp, sp, #16
	adrp x9, labels
	add x9, x9, :lo12:labels
	ldr x9, [x9, x2, lsl #3]
	br x9
1:	add sp, sp, #16
	ret
	.pushsection .data.rel.ro, "aw"
	.balign 8
labels:
	.quad 1b, Java_A_uncheckedTable
	.popsection
