// Idioms that testapks/native cannot hold: indirect branches that are no call in the compiler's IR, and undeclared methods.
#include <jni.h>

static __thread JNIEnv *current;

__attribute__((noinline)) static void clear(void) { (*current)->ExceptionClear(current); }

JNIEXPORT void Java_A_threadLocal(JNIEnv *env) {
	current = env;
	clear();
}

#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) X(18) X(19) \
	X(20) X(21) X(22) X(23) X(24) X(25) X(26) X(27) X(28) X(29)
#define LABEL(n) &&op##n,
#define HANDLER(n) op##n: *top = *top * (2 * n + 3) + n; goto *handlers[*code++];

JNIEXPORT void Java_A_computedGoto(JNIEnv *env, jclass self, const unsigned char *code, volatile int *top) {
	static void *const handlers[] = {EACH(LABEL) &&check, &&stop};
	goto *handlers[*code++];
	EACH(HANDLER)
check:
	(*env)->ExceptionCheck(env);
	goto *handlers[*code++];
stop:;
}

// With no declaration, "on" may be the pointer that "create" returns, and Thumb code reuses its register for the null.
void *malloc(__SIZE_TYPE__);
__attribute__((visibility("hidden"))) void (*logger)(JNIEnv *);
static void describe(JNIEnv *env) { (*env)->ExceptionDescribe(env); }

JNIEXPORT void *Java_A_create(void) { return malloc(8); }
JNIEXPORT void Java_A_setLogger(JNIEnv *env, jclass self, jboolean on) { logger = on ? describe : 0; }
JNIEXPORT void Java_A_log(JNIEnv *env) {
	if (logger != 0) logger(env);
}
