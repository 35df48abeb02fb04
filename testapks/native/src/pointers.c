// Calls through function pointers, of which only some go to JNI.
#include "system.h"

// native static Lfix/Pointers;->chosen(ZLjava/lang/Object;)Ljava/lang/Object;
// jni: NewWeakGlobalRef NewGlobalRef
NATIVE jobject Java_fix_Pointers_chosen(JNIEnv *env, jclass self, jboolean weak, jobject value) {
	jobject (*make)(JNIEnv *, jobject) = weak ? (*env)->NewWeakGlobalRef : (*env)->NewGlobalRef;
	return make(env, value);
}

// A table of our own, shaped like JNI's: its functions are at the offsets of GetVersion, FindClass and
// GetStringUTFChars, and take the object first.
typedef const struct codec_table *codec;
struct codec_table {
	void *reserved[4];
	jint (*version)(codec *);
	void *unused;
	void *(*find)(codec *, const char *);
	void *more[162];
	const char *(*chars)(codec *, void *, jboolean *);
};
_Static_assert(offsetof(struct codec_table, find) == offsetof(struct JNINativeInterface, FindClass), "");
_Static_assert(offsetof(struct codec_table, chars) == offsetof(struct JNINativeInterface, GetStringUTFChars), "");

static jint codec_version(codec *c) { return getpid(); }
static void *codec_find(codec *c, const char *name) { return dlopen(name, 0); }
static const char *codec_chars(codec *c, void *text, jboolean *copied) { return text; }
static const struct codec_table own_table = {.version = codec_version, .find = codec_find, .chars = codec_chars};
HIDDEN codec own_codec = &own_table;

// native static Lfix/Pointers;->ownTable()Ljava/lang/String;
// jni: NewStringUTF
// imports: dlopen getpid
// unresolved: 0
NATIVE jstring Java_fix_Pointers_ownTable(JNIEnv *env, jclass self) {
	codec *c = &own_codec;
	if (c[0]->version(c) < 2) return NULL;
	const char *text = c[0]->chars(c, c[0]->find(c, "java/lang/String"), NULL);
	return (*env)->NewStringUTF(env, text);
}

// Its first parameter is not JNIEnv, though it is used just like one.
NOINLINE const char *codec_describe(codec *c, const char *name) {
	return c[0]->chars(c, c[0]->find(c, name), NULL);
}

// native static Lfix/Pointers;->foreignTable(Ljava/nio/ByteBuffer;)Ljava/lang/String;
// jni: GetDirectBufferAddress NewStringUTF
// unresolved: some
NATIVE jstring Java_fix_Pointers_foreignTable(JNIEnv *env, jclass self, jobject buffer) {
	codec *c = (*env)->GetDirectBufferAddress(env, buffer);
	return (*env)->NewStringUTF(env, codec_describe(c, "java/lang/Object"));
}

static jint step_length(JNIEnv *env, jobject value) { return (*env)->GetStringUTFLength(env, value); }
static jint step_lock(JNIEnv *env, jobject value) { return (*env)->MonitorEnter(env, value) + 1; }
static jint step_kind(JNIEnv *env, jobject value) { return (*env)->IsAssignableFrom(env, value, value); }
static const struct { const char *name; jint (*run)(JNIEnv *, jobject); } steps[] = {
	{"length", step_length}, {"lock", step_lock}, {"kind", step_kind},
};

// native static Lfix/Pointers;->step(ILjava/lang/Object;)I
// jni: GetStringUTFLength MonitorEnter IsAssignableFrom
// unresolved: 0
NATIVE jint Java_fix_Pointers_step(JNIEnv *env, jclass self, jint which, jobject value) {
	return which >= 0 && which < COUNT(steps) ? steps[which].run(env, value) : -1;
}

struct rows { jint count; JNIEnv *env; jobjectArray out; };

static int add_row(void *context, const char *text) {
	struct rows *rows = context;
	JNIEnv *env = rows->env;
	jstring row = (*env)->NewStringUTF(env, text);
	(*env)->SetObjectArrayElement(env, rows->out, rows->count++, row);
	return (*env)->ExceptionCheck(env);
}

HIDDEN NOINLINE void each_line(int fd, int (*visit)(void *, const char *), void *context) {
	char line[80];
	while (read(fd, line, sizeof line) > 0 && visit(context, line) == 0) {}
}

// native static Lfix/Pointers;->lines(I)[Ljava/lang/String;
// jni: FindClass NewObjectArray NewStringUTF SetObjectArrayElement ExceptionCheck
// unresolved: 0
NATIVE jobjectArray Java_fix_Pointers_lines(JNIEnv *env, jclass self, jint fd) {
	struct rows rows = {0, env, (*env)->NewObjectArray(env, 100, (*env)->FindClass(env, "java/lang/String"), NULL)};
	each_line(fd, add_row, &rows);
	return rows.out;
}

static jint default_hook(void) { return 1; }
static jint (*hook)(void) = default_hook;

// Nothing here calls it, but a library that is loaded later can.
JNIEXPORT void set_hook(jint (*replacement)(void)) { hook = replacement; }

// native static Lfix/Pointers;->hooked()I
// unresolved: some
NATIVE jint Java_fix_Pointers_hooked(JNIEnv *env, jclass self) { return hook(); }
