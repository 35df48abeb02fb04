// The native methods of Natives.java. They are only analysed, never run.
#include <jni.h>
#include <stddef.h>

#define METHOD(type, name, ...) JNIEXPORT type Java_reasons_Natives_##name(JNIEnv *env, jobject self, ##__VA_ARGS__)
#define NOINLINE __attribute__((noinline))
#define HIDDEN __attribute__((visibility("hidden")))

void *calloc(size_t, size_t);
void free(void *);
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
int open(const char *, int, ...);
int unlink(const char *);
long syscall(long, ...);
int pthread_create(long *, const void *, void *(*)(void *), void *);
void *realloc(void *, size_t);
void *memset(void *, int, size_t);
size_t strlen(const char *);
int snprintf(char *, size_t, const char *, ...);
int rand_r(unsigned *);
int ioctl(int, int, ...);
long time(long *);
void ANativeWindow_release(void *);
int vendor_extension(void);

HIDDEN jint calls, limit = 10;
HIDDEN char label[16];
HIDDEN unsigned seed;
static const jint primes[] = {2, 3, 5, 7, 11, 13, 17, 19};

METHOD(jint, pure, jint n) { return n * primes[n & 7]; }

METHOD(jint, counted, jint n) { return ++calls > limit ? 0 : n; }

METHOD(void, setLimit, jint n) { limit = n; }

METHOD(jint, allocates, jint n) {
	volatile jint *cells = calloc(n + 1, sizeof(jint));
	for (jint i = 1; i <= n; i++) cells[i] = cells[i / 2] + 1;
	jint last = cells[n];
	free((void *)cells);
	return last;
}

METHOD(jint, sum, jintArray values) {
	jint three[3];
	(*env)->GetIntArrayRegion(env, values, 0, 3, three);
	return three[0] + three[1] + three[2];
}

METHOD(void, negate, jintArray values) {
	jint *first = (*env)->GetIntArrayElements(env, values, NULL);
	*first = -*first;
	(*env)->ReleaseIntArrayElements(env, values, first, 0);
}

METHOD(void, setLabel, jint n) { snprintf(label, sizeof label, "%d", n); }

METHOD(jint, labelLength) { return strlen(label); }

METHOD(jint, draw) { return rand_r(&seed); }

METHOD(jint, field) {
	jfieldID count = (*env)->GetFieldID(env, (*env)->FindClass(env, "reasons/Natives"), "count", "I");
	jint n = (*env)->GetIntField(env, self, count);
	(*env)->SetIntField(env, self, count, n + 1);
	return n;
}

METHOD(jint, staticField) { return (*env)->GetStaticIntField(env, self, (*env)->GetStaticFieldID(env, self, "scale", "I")); }

METHOD(jint, callsPure, jint n) { return (*env)->CallStaticIntMethod(env, self, (*env)->GetStaticMethodID(env, self, "scaled", "(I)I"), n); }

METHOD(jint, file) { return open("notes", 0); }

static NOINLINE jint erase(jint n) { return n + unlink("notes"); }
static NOINLINE jint twice(jint n) { return 2 * n; }

METHOD(jint, fileInAHelper, jint n) { return n > 100 ? erase(n) + 1 : twice(n); }

METHOD(jint, fileThroughATable, jint n) {
	static jint (*const steps[])(jint) = {twice, twice, twice, erase};
	return steps[n & 3](n);
}

static int compare(const void *a, const void *b) { return erase(*(const jint *)a - *(const jint *)b); }

METHOD(void, fileInAComparator, jintArray values) {
	jint three[3];
	(*env)->GetIntArrayRegion(env, values, 0, 3, three);
	qsort(three, 3, sizeof(jint), compare);
}

enum { fsync_number = 82 };

METHOD(jint, systemCall) {
	register long number __asm__("x8") = fsync_number, result __asm__("x0") = 3;
	__asm__ volatile("svc #0" : "+r"(result) : "r"(number) : "memory");
	return result;
}

METHOD(jint, systemCallThroughLibc) { return syscall(fsync_number, 3); }

METHOD(jint, driver, jint descriptor) { return ioctl(descriptor, 1); }

METHOD(void, window) { ANativeWindow_release(NULL); }

METHOD(jlong, clock) { return time(NULL); }

METHOD(jlong, create, jint size) { return (jlong)calloc(size, 1); }

METHOD(jlong, createOrFail, jint size) {
	void *block = calloc(size, 1);
	if (size < 99) return (jlong)block;
	free(block);
	return 0;
}

METHOD(void, destroy, jlong handle) { free((void *)handle); }

METHOD(jlong, grow, jlong handle) { return (jlong)realloc((void *)handle, 99); }

METHOD(void, clear, jlong handle, jint size) { memset((void *)handle, 0, size); }

METHOD(jint, measure, jlong handle) { return strlen((char *)handle); }

METHOD(void, print, jlong handle, jint n) { snprintf((char *)handle, 16, "%d", n); }

static void *idle(void *argument) { return argument; }

METHOD(void, thread) {
	long id;
	pthread_create(&id, NULL, idle, NULL);
}

METHOD(void, callsBlocked) { (*env)->CallStaticVoidMethod(env, self, (*env)->GetStaticMethodID(env, self, "erase", "()V")); }

METHOD(jboolean, callsThePlatform, jobject file) {
	return (*env)->CallBooleanMethod(env, file, (*env)->GetMethodID(env, (*env)->FindClass(env, "java/io/File"), "delete", "()Z"));
}

METHOD(void, callsByName, jstring name) {
	const char *text = (*env)->GetStringUTFChars(env, name, NULL);
	(*env)->CallStaticVoidMethod(env, self, (*env)->GetStaticMethodID(env, self, text, "()V"));
}

METHOD(jint, unresolved, jlong address) { return ((jint(*)(void))address)() + 1; }

METHOD(jint, unknownImport) { return vendor_extension(); }
