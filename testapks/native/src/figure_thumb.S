// Figure 3.6 of the FREEME thesis, in the Thumb-1 instructions that it prints. What it leaves out is filled in.
// A label "jni.FUNCTION" marks a call of that function.
#ifdef __arm__
	.syntax unified
	.text
	.thumb
	.p2align 2
	.global Java_fix_Figure_getHello
	.type Java_fix_Figure_getHello, %function
// native static Lfix/Figure;->getHello(Ljava/lang/String;)Ljava/lang/String;
// only: 32-bit
// jni: GetStringUTFChars NewStringUTF ReleaseStringUTFChars
// imports: free malloc strcat strcpy strlen
Java_fix_Figure_getHello:
	push	{r0, r1, r2, r4, r5, r6, r7, lr}
	adds	r7, r2, #0
	ldr	r2, [r0, #0]
	movs	r3, #169
	lsls	r3, r3, #2
	ldr	r3, [r2, r3]
	adds	r1, r7, #0
	movs	r2, #0
	adds	r4, r0, #0
jni.GetStringUTFChars:
	blx	r3
	adds	r6, r0, #0
	bl	strlen
	adds	r0, #7
	bl	malloc
	ldr	r1, .Loffset
	adds	r5, r0, #0
.Lhere:
	add	r1, pc
	bl	strcpy
	adds	r1, r6, #0
	adds	r0, r5, #0
	bl	strcat
	ldr	r2, [r4, #0]
	movs	r3, #167
	lsls	r3, r3, #2
	adds	r1, r5, #0
	ldr	r3, [r2, r3]
	adds	r0, r4, #0
jni.NewStringUTF:
	blx	r3
	ldr	r2, [r4, #0]
	movs	r3, #170
	lsls	r3, r3, #2
	ldr	r3, [r2, r3]
	adds	r1, r7, #0
	adds	r2, r6, #0
	str	r0, [sp, #4]
	adds	r0, r4, #0
jni.ReleaseStringUTFChars:
	blx	r3
	adds	r0, r5, #0
	bl	free
	ldr	r0, [sp, #4]
	pop	{r1, r2, r3, r4, r5, r6, r7, pc}
	.p2align 2
.Loffset:
	.word	.Lhello - (.Lhere + 4)
	.size Java_fix_Figure_getHello, . - Java_fix_Figure_getHello

	.section .rodata
.Lhello:
	.asciz	"Hello "
#endif
