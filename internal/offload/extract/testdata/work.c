#include <jni.h>

int offset(void);

static jint plus(JNIEnv *env, jclass class, jint n) { return offset() + n; }
static jint spare(JNIEnv *env, jclass class) { return 0; }

static const JNINativeMethod methods[] = {{"plus", "(I)I", plus}, {"spare", "()I", spare}};

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6);
    jclass listener = (*env)->FindClass(env, "Listener");
    if (!listener || !(*env)->GetStaticMethodID(env, listener, "hear", "()V")) return JNI_ERR;
    return (*env)->RegisterNatives(env, (*env)->FindClass(env, "Native"), methods, 2) ? JNI_ERR : JNI_VERSION_1_6;
}
