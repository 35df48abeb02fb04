#include <jni.h>

#define FILTER(type, name) JNIEXPORT type Java_Main_00024Filter_##name

FILTER(void, blur)(JNIEnv *env, jclass type, jintArray array, jint w, jint h) {
	jint *pixels = (*env)->GetIntArrayElements(env, array, 0);
	for (jint i = 1; i < w * h; i++) pixels[i] = (pixels[i - 1] + 3 * pixels[i]) / 4;
	(*env)->ReleaseIntArrayElements(env, array, pixels, 0);
}

FILTER(jdouble, mix)(JNIEnv *env, jclass type, jboolean z, jbyte b, jchar c, jshort s, jlong j, jfloat f, jdouble d) {
	return (jdouble)(z + b + c + s + j) + f + d;
}

FILTER(jintArray, copy)(JNIEnv *env, jclass type, jintArray array) {
	jint first[2];
	jintArray copy = (*env)->NewIntArray(env, 2);
	(*env)->GetIntArrayRegion(env, array, 0, 2, first);
	(*env)->SetIntArrayRegion(env, copy, 0, 2, first);
	return copy;
}

FILTER(jint, check)(JNIEnv *env, jclass type, jint value) {
	if (value == 0) (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/IllegalArgumentException"), "empty");
	return value;
}

static int calls;

FILTER(jint, count)(JNIEnv *env, jclass type) { return ++calls; }
FILTER(jint, locked)(JNIEnv *env, jclass type, jint value) { return value + 1; }
FILTER(jint, overridden)(JNIEnv *env, jobject self, jint value) { return value + 2; }
JNIEXPORT jint Java_Main_00024Early_twice(JNIEnv *env, jclass type, jint value) { return 2 * value; }
JNIEXPORT jint Java_Main_00024Broken_negate(JNIEnv *env, jclass type, jint value) { return -value; }

static jfieldID gain;

static jint amplify(JNIEnv *env, jobject self, jint value) { return value * (*env)->GetIntField(env, self, gain); }

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
	static const JNINativeMethod methods[] = {{"amplify", "(I)I", amplify}};
	JNIEnv *env;
	if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6)) return -1;
	jclass filter = (*env)->FindClass(env, "Main$Filter");
	gain = (*env)->GetFieldID(env, filter, "gain", "I");
	(*env)->RegisterNatives(env, filter, methods, 1);
	return JNI_VERSION_1_6;
}
