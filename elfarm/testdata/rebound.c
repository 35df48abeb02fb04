// Two exported methods that JNI_OnLoad may register too: one to another function, and one to the same.
#include <jni.h>

int getpid(void);

JNIEXPORT void Java_A_other(JNIEnv *env, jclass self) { (*env)->ExceptionClear(env); }
JNIEXPORT void Java_A_same(JNIEnv *env, jclass self) { (*env)->ExceptionCheck(env); }
static void replacement(JNIEnv *env, jclass self) { (*env)->ExceptionDescribe(env); }

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
	static const JNINativeMethod methods[] = {{"other", "()V", replacement}, {"same", "()V", Java_A_same}};
	JNIEnv *env;
	(*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6);
	if (getpid() > 9) (*env)->RegisterNatives(env, (*env)->FindClass(env, "A"), methods, 2);
	return JNI_VERSION_1_6;
}
