// Effects that are easy to miss. Each must be found, or else show as an unknown access or an unresolved call.
#include "system.h"

HIDDEN jint tally;
HIDDEN char text[64];
static void harmful(void) { unlink("/x"); }
static void harmless(void) {}

HIDDEN void (*hooks[4])(void) = {harmless, harmless, harmless, harmless};

// native static Lfix/Hidden;->setHook(I)V
NATIVE void Java_fix_Hidden_setHook(JNIEnv *env, jclass self, jint n) { hooks[n & 3] = harmful; }

// native static Lfix/Hidden;->runHook()V
// unresolved: 1
NATIVE void Java_fix_Hidden_runHook(JNIEnv *env, jclass self) { hooks[2](); }

// native static Lfix/Hidden;->localHook(I)V
// imports: unlink
NATIVE void Java_fix_Hidden_localHook(JNIEnv *env, jclass self, jint n) {
	void (*volatile table[3])(void) = {harmless, harmless, harmless};
	table[n] = harmful;
	table[1]();
}

// native static Lfix/Hidden;->fillBackwards(II)I
// imports: unlink
NATIVE jint Java_fix_Hidden_fillBackwards(JNIEnv *env, jclass self, jint n, jint at) {
	char digits[16], *next = digits + 15;
	digits[0] = 0;
	for (unsigned rest = n; rest != 0; rest >>= 1) *next-- = '0' + (rest & 1);
	if (digits[0] != 0) harmful();
	return digits[at];
}

HIDDEN NOINLINE void carry(unsigned *end, jint count) {
	while (count-- > 0) *--end += 1;
}

// native static Lfix/Hidden;->carryBackwards(I)V
// imports: unlink
NATIVE void Java_fix_Hidden_carryBackwards(JNIEnv *env, jclass self, jint n) {
	unsigned number[2];
	number[0] = number[1] = 0;
	carry(number + 2, n);
	if (number[0] != 0) harmful();
}

HIDDEN NOINLINE void maybe_redirect(jint **target, jint *other, jint on) {
	if (on) *target = other;
}

// native static Lfix/Hidden;->redirect(I)I
// writes: tally
NATIVE jint Java_fix_Hidden_redirect(JNIEnv *env, jclass self, jint n) {
	jint local = 0, *target = &tally;
	maybe_redirect(&target, &local, n);
	*target = 5;
	return local;
}

HIDDEN NOINLINE void maybe_rename(JNIEnv *env, jclass type, jmethodID *id, jint on) {
	if (on) *id = (*env)->GetStaticMethodID(env, type, "one", "()V");
}

// native static Lfix/Hidden;->either(I)V
// uses: GetStaticMethodID Lfix/Hidden;->one()V Lfix/Hidden;->two()V
// uses: CallStaticVoidMethod Lfix/Hidden;->one()V Lfix/Hidden;->two()V
NATIVE void Java_fix_Hidden_either(JNIEnv *env, jclass self, jint n) {
	jmethodID id = (*env)->GetStaticMethodID(env, self, "two", "()V");
	maybe_rename(env, self, &id, n);
	(*env)->CallStaticVoidMethod(env, self, id);
}

static NOINLINE void format(char *to, const char *pattern, ...) {
	va_list arguments;
	va_start(arguments, pattern);
	__vsnprintf_chk(to, 64, 0, 64, pattern, arguments);
	va_end(arguments);
}

// native static Lfix/Hidden;->fortified(I)V
// writes: text
NATIVE void Java_fix_Hidden_fortified(JNIEnv *env, jclass self, jint n) { format(text, "%d", n); }

// native static Lfix/Hidden;->print(JD)I
// reads: text
// writes: none
NATIVE jint Java_fix_Hidden_print(JNIEnv *env, jclass self, jlong n, jdouble x) {
	char line[64];
	return snprintf(line, sizeof line, "%lld%% %.2f %s", (long long)n, x, text);
}

// native static Lfix/Hidden;->scan()I
// writes: tally
NATIVE jint Java_fix_Hidden_scan(JNIEnv *env, jclass self) {
	jint a, b;
	return sscanf("1 2 3 4", "%d %*d %d %d", &a, &b, &tally);
}

// native static Lfix/Hidden;->parse()I
// writes: unknown
NATIVE jint Java_fix_Hidden_parse(JNIEnv *env, jclass self) {
	char local[4], *end = local;
	strtol(text, &end, 10);
	*end = 0;
	return 0;
}

void *mapping_of(jint handle);

// native static Lfix/Hidden;->scramble(I)V
// writes: unknown
NATIVE void Java_fix_Hidden_scramble(JNIEnv *env, jclass self, jint n) { arc4random_buf(mapping_of(n), 8); }

// native static Lfix/Hidden;->walk()I
// unresolved: 1
NATIVE jint Java_fix_Hidden_walk(JNIEnv *env, jclass self) { return 1 + nftw("/x", harmful, 4, 0); }

HIDDEN jint chosen_call = 172;

// native static Lfix/Hidden;->chooseCall(I)V
NATIVE void Java_fix_Hidden_chooseCall(JNIEnv *env, jclass self, jint n) { chosen_call = n; }

// native static Lfix/Hidden;->makeCall()I
// syscalls: ?
NATIVE jint Java_fix_Hidden_makeCall(JNIEnv *env, jclass self) { return syscall(chosen_call); }

// native static Lfix/Pointer;->address()J
NATIVE jlong Java_fix_Pointer_address(JNIEnv *env, jclass self) { return (jlong)(size_t)&tally; }

// native static Lfix/Pointer;->poke(J)V
// writes: tally
NATIVE void Java_fix_Pointer_poke(JNIEnv *env, jclass self, jlong address) { *(jint *)(size_t)address = 1; }

HIDDEN long resume_at[64];
HIDDEN NOINLINE void fail_if(jint on) {
	if (on) longjmp(resume_at, 1);
}

// native static Lfix/Hidden;->recover(I)V
// imports: setjmp longjmp unlink
NATIVE void Java_fix_Hidden_recover(JNIEnv *env, jclass self, jint n) {
	volatile jint stage = 0;
	if (setjmp(resume_at) != 0) {
		if (stage != 0) harmful();
		return;
	}
	stage = 1;
	fail_if(n);
}

HIDDEN char disguised[] = "b,B";
HIDDEN NOINLINE void reveal(char *name) {
	for (; *name != 0; name++) *name ^= 3;
}

// native static Lfix/Hidden;->disguise()Ljava/lang/Class;
// uses: FindClass ?
NATIVE jclass Java_fix_Hidden_disguise(JNIEnv *env, jclass self) {
	reveal(disguised);
	return (*env)->FindClass(env, disguised);
}

// native static Lfix/Hidden;->mask(II)V
// imports: unlink
NATIVE void Java_fix_Hidden_mask(JNIEnv *env, jclass self, jint n, jint bits) {
	char bytes[64];
	bytes[32] = 0;
	*(char *)((size_t)(bytes + n) & ~(size_t)bits) = 1;
	if (bytes[32] != 0) harmful();
}
