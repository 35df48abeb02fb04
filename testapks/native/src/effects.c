// What native methods do besides calling JNI: memory, libc and the kernel. The variables are not static, so that the
// compiler neither splits nor drops them.
#include "system.h"

HIDDEN jint counter, threshold = 10, last_error;
jint exported_total;
HIDDEN struct { jint width; jint unused[7]; jint height; } screen;
HIDDEN jint histogram[64];
HIDDEN char last_name[64];
HIDDEN jint *samples, *weights;
static const jint primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
static const char *const seasons[] = {"spring", "summer", "autumn", "winter"};

// native static Lfix/Effects;->pure(II)I
// jni: none
// uses: none
// imports: none
// syscalls: none
// reads: none
// writes: none
// unresolved: 0
NATIVE jint Java_fix_Effects_pure(JNIEnv *env, jclass self, jint a, jint b) {
	jint scratch[16];
	for (jint i = 0; i < 16; i++) scratch[i] = a * i + primes[(b + i) & 7];
	return scratch[b & 15];
}

// A table of pointers is written by the loader alone.
// native static Lfix/Effects;->season(I)Ljava/lang/String;
// jni: NewStringUTF
// reads: none
// writes: none
NATIVE jstring Java_fix_Effects_season(JNIEnv *env, jclass self, jint n) { return (*env)->NewStringUTF(env, seasons[n & 3]); }

// native static Lfix/Effects;->count()Z
// reads: counter threshold
// writes: counter
NATIVE jboolean Java_fix_Effects_count(JNIEnv *env, jclass self) { return ++counter > threshold; }

// native static Lfix/Effects;->setThreshold(I)V
// reads: none
// writes: threshold
NATIVE void Java_fix_Effects_setThreshold(JNIEnv *env, jclass self, jint n) { threshold = n; }

// An exported variable is reached through the GOT.
// native static Lfix/Effects;->total()I
// reads: exported_total
// writes: none
NATIVE jint Java_fix_Effects_total(JNIEnv *env, jclass self) { return exported_total; }

// native static Lfix/Effects;->square()V
// reads: screen
// writes: screen+32
NATIVE void Java_fix_Effects_square(JNIEnv *env, jclass self) { screen.height = screen.width; }

// native static Lfix/Effects;->record(I)V
// reads: histogram
// writes: histogram
NATIVE void Java_fix_Effects_record(JNIEnv *env, jclass self, jint n) { histogram[n & 63]++; }

HIDDEN NOINLINE void put(jint *to, jint value) { *to = value; }

// native static Lfix/Effects;->putError(I)V
// reads: none
// writes: last_error
NATIVE void Java_fix_Effects_putError(JNIEnv *env, jclass self, jint n) { put(&last_error, n); }

// native static Lfix/Effects;->putLocal(I)I
// reads: none
// writes: none
NATIVE jint Java_fix_Effects_putLocal(JNIEnv *env, jclass self, jint n) {
	jint local;
	put(&local, n);
	return local;
}

// libc and the VM write for these two.
// native static Lfix/Effects;->rename(I)V
// imports: strcpy
// writes: last_name
NATIVE void Java_fix_Effects_rename(JNIEnv *env, jclass self, jint n) { strcpy(last_name, seasons[n & 3]); }

// native static Lfix/Effects;->load([I)V
// jni: GetIntArrayRegion
// writes: histogram
NATIVE void Java_fix_Effects_load(JNIEnv *env, jclass self, jintArray array) {
	(*env)->GetIntArrayRegion(env, array, 0, 64, histogram);
}

// native static Lfix/Effects;->hasEnvironment()Z
// reads: environ
// writes: none
NATIVE jboolean Java_fix_Effects_hasEnvironment(JNIEnv *env, jclass self) { return environ != NULL; }

// native static Lfix/Effects;->allocateSamples()V
// imports: malloc
// reads: none
// writes: samples
NATIVE void Java_fix_Effects_allocateSamples(JNIEnv *env, jclass self) { samples = malloc(400); }

// native static Lfix/Effects;->allocateWeights()V
// imports: malloc
// writes: weights
NATIVE void Java_fix_Effects_allocateWeights(JNIEnv *env, jclass self) { weights = malloc(800); }

// native static Lfix/Effects;->weigh(I)V
// imports: none
// reads: samples weights heap:Java_fix_Effects_allocateWeights
// writes: heap:Java_fix_Effects_allocateSamples
NATIVE void Java_fix_Effects_weigh(JNIEnv *env, jclass self, jint i) { samples[i] = weights[i] * 3; }

// native static Lfix/Effects;->poke(Ljava/lang/String;)V
// imports: dlsym
// writes: unknown
NATIVE void Java_fix_Effects_poke(JNIEnv *env, jclass self, jstring name) {
	jint **pointer = dlsym(NULL, (*env)->GetStringUTFChars(env, name, NULL));
	**pointer = 1;
}

// native static Lfix/Effects;->plugin(Ljava/lang/String;)I
// jni: GetStringUTFChars
// imports: dlopen dlsym
// unresolved: 1
NATIVE jint Java_fix_Effects_plugin(JNIEnv *env, jclass self, jstring name) {
	jint (*entry)(void) = dlsym(dlopen("libplugin.so", 0), (*env)->GetStringUTFChars(env, name, NULL));
	return entry() + 1;
}

HIDDEN int (*remover)(const char *) = unlink;

// native static Lfix/Effects;->importByPointer()I
// imports: unlink
// reads: remover
// unresolved: 0
NATIVE jint Java_fix_Effects_importByPointer(JNIEnv *env, jclass self) { return remover("lock"); }

#ifdef __aarch64__
enum { SYS_getpid = 172, SYS_gettid = 178, SYS_close = 57, SYS_futex = 98 };

static inline long raw_syscall(long number, long argument) {
	register long x8 __asm__("x8") = number, x0 __asm__("x0") = argument;
	__asm__ volatile("svc #0" : "+r"(x0) : "r"(x8) : "memory");
	return x0;
}
#else
enum { SYS_getpid = 20, SYS_gettid = 224, SYS_close = 6, SYS_futex = 240 };

// r7 is Thumb's frame pointer, so it is saved by hand.
static inline long raw_syscall(long number, long argument) {
	register long r0 __asm__("r0") = argument;
	__asm__ volatile("mov ip, r7; movs r7, %1; svc #0; mov r7, ip" : "+r"(r0) : "l"(number) : "ip", "cc", "memory");
	return r0;
}
#endif

// native static Lfix/Effects;->inlineSyscalls(I)I
// imports: none
// syscalls: close getpid
NATIVE jint Java_fix_Effects_inlineSyscalls(JNIEnv *env, jclass self, jint fd) {
	raw_syscall(SYS_close, fd);
	return raw_syscall(SYS_getpid, 0);
}

// native static Lfix/Effects;->libcSyscalls()I
// imports: syscall
// syscalls: futex gettid
NATIVE jint Java_fix_Effects_libcSyscalls(JNIEnv *env, jclass self) {
	jint word = 0;
	syscall(SYS_futex, &word, 1, 1);
	return syscall(SYS_gettid);
}

// native static Lfix/Effects;->anySyscall(I)I
// syscalls: ?
NATIVE jint Java_fix_Effects_anySyscall(JNIEnv *env, jclass self, jint number) { return syscall(number); }

enum action { QUIET, LOG, THROW, DELETE, COUNT_IT, NEVER };

HIDDEN NOINLINE jint act(JNIEnv *env, jobject value, enum action action) {
	switch (action) {
	case QUIET: return 0;
	case LOG: return __android_log_print(4, "fix", "acted") + 1;
	case THROW: return (*env)->Throw(env, value) + 2;
	case DELETE: return unlink("state") + 3;
	case COUNT_IT: return counter++;
	case NEVER: return (*env)->MonitorExit(env, value) + 5; // dead
	}
	return -1;
}

// Each of these rules out the other cases.
// native static Lfix/Effects;->actQuietly()I
// jni: none
// imports: none
// writes: none
NATIVE jint Java_fix_Effects_actQuietly(JNIEnv *env, jclass self) { return act(env, self, QUIET); }

// native static Lfix/Effects;->actAndLog()I
// jni: none
// imports: __android_log_print
NATIVE jint Java_fix_Effects_actAndLog(JNIEnv *env, jclass self) { return act(env, self, LOG); }

// native static Lfix/Effects;->actAndThrow(Ljava/lang/Throwable;)I
// jni: Throw
// imports: none
// writes: none
NATIVE jint Java_fix_Effects_actAndThrow(JNIEnv *env, jclass self, jthrowable error) { return act(env, error, THROW); }

// native static Lfix/Effects;->actEither(Z)I
// jni: none
// imports: unlink
// writes: counter
NATIVE jint Java_fix_Effects_actEither(JNIEnv *env, jclass self, jboolean which) {
	return act(env, self, which ? DELETE : COUNT_IT);
}

HIDDEN NOINLINE jint measure(JNIEnv *env, jstring text, jint limit, unsigned flags, const char *path) {
	jint n = (*env)->GetStringLength(env, text);
	if (limit > 10) n += (*env)->GetStringUTFLength(env, text);
	if (flags & 4) n += getpid();
	if (flags & 8) (*env)->FatalError(env, "no caller asks for this"); // dead
	if (path != NULL) n += unlink(path);
	return n;
}

// native static Lfix/Effects;->measureLittle(Ljava/lang/String;)I
// jni: GetStringLength
// imports: none
NATIVE jint Java_fix_Effects_measureLittle(JNIEnv *env, jclass self, jstring text) { return measure(env, text, -3, 3, NULL); }

// native static Lfix/Effects;->measureMuch(Ljava/lang/String;)I
// jni: GetStringLength GetStringUTFLength
// imports: getpid unlink
NATIVE jint Java_fix_Effects_measureMuch(JNIEnv *env, jclass self, jstring text) { return measure(env, text, 11, 4, "cache"); }

HIDDEN jint verbose;

// native static Lfix/Effects;->setVerbose(I)V
// writes: verbose
NATIVE void Java_fix_Effects_setVerbose(JNIEnv *env, jclass self, jint level) { verbose = level; }

// The variable starts as 0, which rules nothing out: another method sets it.
// native static Lfix/Effects;->maybeDescribe()V
// jni: ExceptionDescribe
// reads: verbose
NATIVE void Java_fix_Effects_maybeDescribe(JNIEnv *env, jclass self) {
	if (verbose > 2) (*env)->ExceptionDescribe(env);
}

// Nor does a loop's first value, or that of a variable which libc or the VM fills in.
// native static Lfix/Effects;->lateRounds(ILjava/lang/String;)V
// jni: ExceptionClear ExceptionOccurred GetStringChars ReleaseStringChars
NATIVE void Java_fix_Effects_lateRounds(JNIEnv *env, jclass self, jint fd, jstring text) {
	char byte = 0;
	for (jint round = 0; read(fd, &byte, 1) == 1; round++) {
		if (round == 1000) (*env)->ExceptionClear(env);
		if (byte == 'x') (*env)->ExceptionOccurred(env);
	}
	jboolean copied = JNI_FALSE;
	const jchar *chars = (*env)->GetStringChars(env, text, &copied);
	if (copied) (*env)->ReleaseStringChars(env, text, chars);
}
