// Each macro makes one library, since an access of unknown size concerns all the globals of a stripped one.
#include <jni.h>

#define NATIVE(type, name) JNIEXPORT type Java_Main_##name(JNIEnv *env, jclass self, jint i)

#ifdef SCALARS
static const int primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};
static jmethodID twice;
static int scale, count, level;
static volatile union { int word; char bytes[4]; } mixed;

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
	JNIEnv *env;
	if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6)) return -1;
	twice = (*env)->GetStaticMethodID(env, (*env)->FindClass(env, "Main"), "twice", "(I)I");
	scale = (*env)->GetVersion(env);
	return JNI_VERSION_1_6;
}

NATIVE(jint, constant) { return primes[i & 7]; }
NATIVE(jint, callsBack) { return (*env)->CallStaticIntMethod(env, self, twice, i); }
NATIVE(jint, scaled) { return i * scale; }
NATIVE(jint, pure) { return i * i; }
NATIVE(jint, counts) { return count += i; }
NATIVE(jint, readsLevel) { return i + level; }
NATIVE(void, setLevel) { level = i; }
NATIVE(jint, readsByte) { return mixed.bytes[3]; }
NATIVE(void, setWord) { mixed.word = i; }
#endif

#ifdef TABLE
static unsigned table[256];

__attribute__((constructor)) static void build(void) {
	for (volatile unsigned i = 0; i < 256; i++) table[i] = i * 2654435761u;
}

NATIVE(jint, built) { return table[i & 255]; }
#endif

#ifdef SLOTS
static int slots[16];

NATIVE(jint, readsSlot) { return slots[5]; }
NATIVE(void, setSlot) { slots[i & 15] = i; }
#endif

#ifdef SEEDED
long time(long *);
static volatile int started, seed;

__attribute__((constructor(101))) static void start(void) { started = time(0); }
__attribute__((constructor(102))) static void sow(void) { seed = 31 * started; }

NATIVE(jint, seeded) { return i ^ seed; }
#endif
