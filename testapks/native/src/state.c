// What C code keeps between calls: JavaVM, JNIEnv, classes and ids. Also threads, and RegisterNatives.
#include "system.h"

// In libhelp.so.
void help_init(JavaVM *vm);
jint help_register(JNIEnv *env, const char *name, const JNINativeMethod *methods, jint count);

static JavaVM *the_vm;
static jclass listener_class;
static jmethodID on_event;
static struct { jclass type; jmethodID init; jfieldID x, y; } point;
static jfieldID handle_field;
static jobject listener;
static pthread_key_t env_key;

// native static Lfix/State;->listen(Lfix/Listener;)V
// jni: DeleteGlobalRef NewGlobalRef
NATIVE void Java_fix_State_listen(JNIEnv *env, jclass self, jobject value) {
	if (listener != NULL) (*env)->DeleteGlobalRef(env, listener);
	listener = (*env)->NewGlobalRef(env, value);
}

// native static Lfix/State;->swap(Landroid/graphics/Point;)Landroid/graphics/Point;
// jni: GetIntField NewObject
// uses: GetIntField Landroid/graphics/Point;->x:I Landroid/graphics/Point;->y:I
// uses: NewObject Landroid/graphics/Point;-><init>(II)V
NATIVE jobject Java_fix_State_swap(JNIEnv *env, jclass self, jobject p) {
	jint x = (*env)->GetIntField(env, p, point.x), y = (*env)->GetIntField(env, p, point.y);
	return (*env)->NewObject(env, point.type, point.init, y, x);
}

// The name sorts before that of the method that sets the id.
// native Lfix/State;->getHandle()J
// jni: GetLongField
// uses: GetLongField Lfix/State;->handle:J
NATIVE jlong Java_fix_State_getHandle(JNIEnv *env, jobject self) { return (*env)->GetLongField(env, self, handle_field); }

// native static Lfix/State;->initIDs()V
// jni: GetFieldID
// uses: GetFieldID Lfix/State;->handle:J
NATIVE void Java_fix_State_initIDs(JNIEnv *env, jclass self) { handle_field = (*env)->GetFieldID(env, self, "handle", "J"); }

// native static Lfix/State;->now()J
// jni: FindClass NewGlobalRef GetStaticMethodID CallStaticLongMethod
// uses: FindClass Ljava/lang/System;
// uses: GetStaticMethodID Ljava/lang/System;->nanoTime()J
// uses: CallStaticLongMethod Ljava/lang/System;->nanoTime()J
NATIVE jlong Java_fix_State_now(JNIEnv *env, jclass self) {
	static jclass system;
	static jmethodID nano_time;
	if (system == NULL) {
		system = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "java/lang/System"));
		nano_time = (*env)->GetStaticMethodID(env, system, "nanoTime", "()J");
	}
	return (*env)->CallStaticLongMethod(env, system, nano_time);
}

static jfieldID level_field, label_field, scale_field;
static const struct { const char *name, *signature; jfieldID *id; } settings[] = {
	{"level", "I", &level_field}, {"label", "Ljava/lang/String;", &label_field}, {"scale", "D", &scale_field},
};

// The ids were looked up by a loop over a table.
// native static Lfix/Settings;->reset()V
// jni: SetStaticIntField SetStaticObjectField SetStaticDoubleField
// uses: SetStaticIntField Lfix/Settings;->level:I
// uses: SetStaticObjectField Lfix/Settings;->label:Ljava/lang/String;
// uses: SetStaticDoubleField Lfix/Settings;->scale:D
NATIVE void Java_fix_Settings_reset(JNIEnv *env, jclass self) {
	(*env)->SetStaticIntField(env, self, level_field, 0);
	(*env)->SetStaticObjectField(env, self, label_field, NULL);
	(*env)->SetStaticDoubleField(env, self, scale_field, 1);
}

static void *worker(void *argument) {
	JNIEnv *env;
	JavaVMAttachArgs args = {JNI_VERSION_1_6, "worker", NULL};
	if ((*the_vm)->AttachCurrentThread(the_vm, &env, &args) != JNI_OK) return NULL;
	(*env)->CallVoidMethod(env, listener, on_event, (jint)(intptr_t)argument);
	if ((*env)->ExceptionCheck(env)) (*env)->ExceptionClear(env);
	(*the_vm)->DetachCurrentThread(the_vm);
	return NULL;
}

// native static Lfix/State;->spawn(I)V
// jni: AttachCurrentThread CallVoidMethod ExceptionCheck ExceptionClear DetachCurrentThread
// uses: CallVoidMethod Lfix/Listener;->onEvent(I)V
// imports: pthread_create
NATIVE void Java_fix_State_spawn(JNIEnv *env, jclass self, jint event) {
	pthread_t thread;
	pthread_create(&thread, NULL, worker, (void *)(intptr_t)event);
}

struct job { jint id; JavaVM *vm; jobject task; jmethodID run; };

static void *run_job(void *argument) {
	struct job *job = argument;
	JavaVM *vm = job->vm;
	JNIEnv *env = NULL;
	(*vm)->AttachCurrentThreadAsDaemon(vm, &env, NULL);
	(*env)->CallVoidMethodA(env, job->task, job->run, NULL);
	(*env)->DeleteGlobalRef(env, job->task);
	free(job);
	(*vm)->DetachCurrentThread(vm);
	return NULL;
}

// native static Lfix/State;->post(Ljava/lang/Runnable;)V
// jni: GetJavaVM NewGlobalRef FindClass GetMethodID AttachCurrentThreadAsDaemon CallVoidMethodA DeleteGlobalRef
// jni: DetachCurrentThread
// uses: FindClass Ljava/lang/Runnable;
// uses: GetMethodID Ljava/lang/Runnable;->run()V
// uses: CallVoidMethodA Ljava/lang/Runnable;->run()V
NATIVE void Java_fix_State_post(JNIEnv *env, jclass self, jobject task) {
	struct job *job = calloc(1, sizeof *job);
	if (job == NULL) return;
	(*env)->GetJavaVM(env, &job->vm);
	job->task = (*env)->NewGlobalRef(env, task);
	job->run = (*env)->GetMethodID(env, (*env)->FindClass(env, "java/lang/Runnable"), "run", "()V");
	pthread_t thread;
	pthread_create(&thread, NULL, run_job, job);
}

static void thread_ends(void *value) {
	JNIEnv *env = value;
	(*env)->ExceptionClear(env);
	(*the_vm)->DetachCurrentThread(the_vm);
}

static NOINLINE JNIEnv *thread_env(void) {
	JNIEnv *env = pthread_getspecific(env_key);
	if (env == NULL) {
		if ((*the_vm)->AttachCurrentThread(the_vm, &env, NULL) < 0) return NULL;
		pthread_setspecific(env_key, env);
	}
	return env;
}

static NOINLINE void log_line(const char *text) {
	JNIEnv *env = thread_env();
	jmethodID id = (*env)->GetStaticMethodID(env, listener_class, "log", "(Ljava/lang/String;)V");
	(*env)->CallStaticVoidMethod(env, listener_class, id, (*env)->NewStringUTF(env, text));
}

// native static Lfix/State;->log()V
// jni: AttachCurrentThread GetStaticMethodID NewStringUTF CallStaticVoidMethod
// uses: GetStaticMethodID Lfix/Listener;->log(Ljava/lang/String;)V
// uses: CallStaticVoidMethod Lfix/Listener;->log(Ljava/lang/String;)V
NATIVE void Java_fix_State_log(JNIEnv *env, jclass self) { log_line("hello"); }

static pthread_key_t call_key;
static pthread_once_t call_once;

static void make_call_key(void) { pthread_key_create(&call_key, NULL); }

static NOINLINE jdoubleArray make_doubles(jint n) {
	JNIEnv *env = pthread_getspecific(call_key);
	return (*env)->NewDoubleArray(env, n);
}

// Only the key carries JNIEnv to the helper.
// native static Lfix/State;->throughKey(I)[D
// jni: NewDoubleArray
NATIVE jdoubleArray Java_fix_State_throughKey(JNIEnv *env, jclass self, jint n) {
	pthread_once(&call_once, make_call_key);
	pthread_setspecific(call_key, env);
	return make_doubles(n);
}

static struct { jint calls; JNIEnv *env; jobject comparator; jmethodID compare; } sorting;

static int compare(const void *a, const void *b) {
	sorting.calls++;
	return (*sorting.env)->CallIntMethod(sorting.env, sorting.comparator, sorting.compare, *(const jint *)a, *(const jint *)b);
}

// libc calls back, and JNIEnv waits in a global.
// native static Lfix/State;->sort([ILfix/Order;)V
// jni: FindClass GetMethodID GetIntArrayElements GetArrayLength CallIntMethod ReleaseIntArrayElements
// uses: FindClass Lfix/Order;
// uses: GetMethodID Lfix/Order;->compare(II)I
// uses: CallIntMethod Lfix/Order;->compare(II)I
NATIVE void Java_fix_State_sort(JNIEnv *env, jclass self, jintArray array, jobject comparator) {
	sorting.env = env;
	sorting.comparator = comparator;
	sorting.compare = (*env)->GetMethodID(env, (*env)->FindClass(env, "fix/Order"), "compare", "(II)I");
	jint *values = (*env)->GetIntArrayElements(env, array, NULL);
	qsort(values, (*env)->GetArrayLength(env, array), sizeof *values, compare);
	(*env)->ReleaseIntArrayElements(env, array, values, 0);
}

struct stream { char buffer[64]; JNIEnv *env; jobject source; jint (*fill)(struct stream *); };

static jint fill_from_java(struct stream *s) {
	(*s->env)->GetByteArrayRegion(s->env, s->source, 0, sizeof s->buffer, (jbyte *)s->buffer);
	return s->buffer[0];
}

// native static Lfix/Stream;->open([B)J
// jni: NewGlobalRef
NATIVE jlong Java_fix_Stream_open(JNIEnv *env, jclass self, jbyteArray source) {
	struct stream *s = malloc(sizeof *s);
	if (s == NULL) return 0;
	memset(s, 0, sizeof *s);
	s->env = env;
	s->source = (*env)->NewGlobalRef(env, source);
	s->fill = fill_from_java;
	return (jlong)(intptr_t)s;
}

// native static Lfix/Stream;->next(J)I
// jni: GetByteArrayRegion
NATIVE jint Java_fix_Stream_next(JNIEnv *env, jclass self, jlong handle) {
	struct stream *s = (struct stream *)(intptr_t)handle;
	return s->fill(s);
}

// native static Lfix/Table;->name()Ljava/lang/String;
// jni: NewStringUTF
static jstring table_name(JNIEnv *env, jclass self) { return (*env)->NewStringUTF(env, "table"); }

// native Lfix/Table;->size([I)I
// jni: GetArrayLength
static jint table_size(JNIEnv *env, jobject self, jarray array) { return (*env)->GetArrayLength(env, array) * 4; }

// native Lfix/Table;->size(Ljava/lang/String;)I
// jni: GetStringLength
static jint table_text_size(JNIEnv *env, jobject self, jstring text) { return (*env)->GetStringLength(env, text) * 2; }

// native static Lfix/Table;->fast(J)Ljava/nio/ByteBuffer;
// jni: NewDirectByteBuffer
static jobject table_fast(JNIEnv *env, jclass self, jlong n) { return (*env)->NewDirectByteBuffer(env, malloc(n), n); }

static const JNINativeMethod table_methods[] = {
	{"name", "()Ljava/lang/String;", table_name},
	{"size", "([I)I", table_size},
	{"size", "(Ljava/lang/String;)I", table_text_size},
	{"fast", "!(J)Ljava/nio/ByteBuffer;", table_fast},
};

// native static Lfix/Stack;->first([C)C
// jni: GetCharArrayRegion
static jchar stack_first(JNIEnv *env, jclass self, jcharArray array) {
	jchar c;
	(*env)->GetCharArrayRegion(env, array, 0, 1, &c);
	return c;
}

// native static Lfix/Stack;->flags(I)[Z
// jni: NewBooleanArray
static jbooleanArray stack_flags(JNIEnv *env, jclass self, jint n) { return (*env)->NewBooleanArray(env, n + 1); }

// native static Lfix/Built;->drop(Ljava/lang/Object;)V
// jni: DeleteWeakGlobalRef
static void built_drop(JNIEnv *env, jclass self, jobject value) { (*env)->DeleteWeakGlobalRef(env, value); }

static NOINLINE jint register_from_stack(JNIEnv *env) {
	JNINativeMethod copied[] = {{"first", "([C)C", stack_first}, {"flags", "(I)[Z", stack_flags}};
	if ((*env)->RegisterNatives(env, (*env)->FindClass(env, "fix/Stack"), copied, COUNT(copied)) != 0) return -1;
	JNINativeMethod built;
	built.name = "drop";
	built.signature = "(Ljava/lang/Object;)V";
	built.fnPtr = built_drop;
	return (*env)->RegisterNatives(env, (*env)->FindClass(env, "fix/Built"), &built, 1);
}

// The next three have one name and signature, so only the loop's pairing of class and table tells them apart.
// native static Lfix/Red;->make(I)Ljava/lang/Object;
// jni: NewIntArray
static jobject red_make(JNIEnv *env, jclass self, jint n) { return (*env)->NewIntArray(env, n); }

// native static Lfix/Green;->make(I)Ljava/lang/Object;
// jni: NewLongArray
static jobject green_make(JNIEnv *env, jclass self, jint n) { return (*env)->NewLongArray(env, n); }

// native static Lfix/Blue;->make(I)Ljava/lang/Object;
// jni: NewFloatArray
static jobject blue_make(JNIEnv *env, jclass self, jint n) { return (*env)->NewFloatArray(env, n); }

// native static Lfix/Blue;->forget()V
// jni: UnregisterNatives
static void blue_forget(JNIEnv *env, jclass self) { (*env)->UnregisterNatives(env, self); }

static JNINativeMethod red_methods[] = {{"make", "(I)Ljava/lang/Object;", red_make}};
static JNINativeMethod green_methods[] = {{"make", "(I)Ljava/lang/Object;", green_make}};
static JNINativeMethod blue_methods[] = {{"make", "(I)Ljava/lang/Object;", blue_make}, {"forget", "()V", blue_forget}};
HIDDEN struct colour { const char *name; JNINativeMethod *methods; jint count; } colours[] = {
	{"fix/Red", red_methods, 1}, {"fix/Green", green_methods, 1}, {"fix/Blue", blue_methods, 2}, {NULL},
};

// native static Lfix/Helped;->version()I
// jni: GetVersion
static jint helped_version(JNIEnv *env, jclass self) { return (*env)->GetVersion(env) >> 16; }

static const JNINativeMethod helped_methods[] = {{"version", "()I", helped_version}};

// native Lfix/Late;->describe()V
// jni: ExceptionDescribe
static void late_describe(JNIEnv *env, jobject self) { (*env)->ExceptionDescribe(env); }

// native static Lfix/Late;->registerNatives()V
// jni: RegisterNatives
NATIVE void Java_fix_Late_registerNatives(JNIEnv *env, jclass self) {
	static const JNINativeMethod methods[] = {{"describe", "()V", late_describe}};
	(*env)->RegisterNatives(env, self, methods, COUNT(methods));
}

static NOINLINE jclass global_class(JNIEnv *env, const char *name) {
	jclass local = (*env)->FindClass(env, name);
	if (local == NULL) abort();
	jclass global = (*env)->NewGlobalRef(env, local);
	(*env)->DeleteLocalRef(env, local);
	return global;
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
	JNIEnv *env;
	if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) != JNI_OK) return JNI_ERR;
	the_vm = vm;
	help_init(vm);
	pthread_key_create(&env_key, thread_ends);

	listener_class = global_class(env, "fix/Listener");
	on_event = (*env)->GetMethodID(env, listener_class, "onEvent", "(I)V");
	point.type = global_class(env, "android/graphics/Point");
	point.init = (*env)->GetMethodID(env, point.type, "<init>", "(II)V");
	point.x = (*env)->GetFieldID(env, point.type, "x", "I");
	point.y = (*env)->GetFieldID(env, point.type, "y", "I");
	jclass type = (*env)->FindClass(env, "fix/Settings");
	for (jint i = 0; i < COUNT(settings); i++) {
		*settings[i].id = (*env)->GetStaticFieldID(env, type, settings[i].name, settings[i].signature);
		if (*settings[i].id == NULL) return JNI_ERR;
	}

	if ((*env)->RegisterNatives(env, (*env)->FindClass(env, "fix/Table"), table_methods, COUNT(table_methods)) < 0) return JNI_ERR;
	if (register_from_stack(env) < 0 || help_register(env, "fix/Helped", helped_methods, 1) < 0) return JNI_ERR;
	for (const struct colour *c = colours; c->name != NULL; c++) {
		type = (*env)->FindClass(env, c->name);
		if (type == NULL || (*env)->RegisterNatives(env, type, c->methods, c->count) < 0) return JNI_ERR;
	}
	return JNI_VERSION_1_6;
}

JNIEXPORT void JNI_OnUnload(JavaVM *vm, void *reserved) {
	JNIEnv *env;
	if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6) != JNI_OK) return;
	(*env)->DeleteGlobalRef(env, listener_class);
	(*env)->DeleteGlobalRef(env, point.type);
}
