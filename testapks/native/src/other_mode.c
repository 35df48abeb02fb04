// On 32-bit targets this file is Thumb where the rest is ARM, and the reverse. A tail call between the two needs a
// veneer from the linker.
#include "system.h"

HIDDEN jint same_mode(JNIEnv *env, jstring text);

HIDDEN jint other_length(JNIEnv *env, jarray array) { return (*env)->GetArrayLength(env, array); }

HIDDEN jint other_bounce(JNIEnv *env, jstring text) {
	if ((*env)->GetStringUTFLength(env, text) > 100) return -1;
	return same_mode(env, text);
}

// native static Lfix/Flow;->exportedInOtherMode(Ljava/lang/String;)C
// jni: GetStringCritical ReleaseStringCritical
NATIVE jchar Java_fix_Flow_exportedInOtherMode(JNIEnv *env, jclass self, jstring text) {
	const jchar *chars = (*env)->GetStringCritical(env, text, NULL);
	jchar first = chars[0];
	(*env)->ReleaseStringCritical(env, text, chars);
	return first;
}
