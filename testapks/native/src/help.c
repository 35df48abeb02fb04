// A library without native methods, which another calls with its JNIEnv.
#include "system.h"

static JavaVM *help_vm;

JNIEXPORT void help_init(JavaVM *vm) { help_vm = vm; }

JNIEXPORT JNIEnv *help_env(void) {
	JNIEnv *env;
	return (*help_vm)->GetEnv(help_vm, (void **)&env, JNI_VERSION_1_6) == JNI_OK ? env : NULL;
}

JNIEXPORT jint help_throw(JNIEnv *env, const char *name, const char *message) {
	if ((*env)->ExceptionCheck(env)) (*env)->ExceptionClear(env);
	jclass type = (*env)->FindClass(env, name);
	if (type == NULL) return -1;
	jint result = (*env)->ThrowNew(env, type, message);
	(*env)->DeleteLocalRef(env, type);
	return result;
}

JNIEXPORT jint help_descriptor(JNIEnv *env, jobject descriptor) {
	static jfieldID id;
	if (id == NULL) id = (*env)->GetFieldID(env, (*env)->FindClass(env, "java/io/FileDescriptor"), "descriptor", "I");
	return (*env)->GetIntField(env, descriptor, id);
}

JNIEXPORT void help_each(JNIEnv *env, jobjectArray array, void (*visit)(JNIEnv *, jobject)) {
	for (jsize i = 0, n = (*env)->GetArrayLength(env, array); i < n; i++) {
		jobject element = (*env)->GetObjectArrayElement(env, array, i);
		visit(env, element);
		(*env)->DeleteLocalRef(env, element);
	}
}

JNIEXPORT jint help_register(JNIEnv *env, const char *name, const JNINativeMethod *methods, jint count) {
	jclass type = (*env)->FindClass(env, name);
	if (type == NULL) (*env)->FatalError(env, name);
	return (*env)->RegisterNatives(env, type, methods, count);
}
