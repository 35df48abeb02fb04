#include <jni.h>

JNIEXPORT void Java_Main_tell(JNIEnv *env, jclass main, jobject listener) {
    jclass type = (*env)->FindClass(env, "Listener");
    (*env)->CallVoidMethod(env, listener, (*env)->GetMethodID(env, type, "hear", "()V"));
}

JNIEXPORT void Java_Main_grow(JNIEnv *env, jclass main, jobject list) {
    jclass type = (*env)->FindClass(env, "java/util/List");
    (*env)->CallVoidMethod(env, list, (*env)->GetMethodID(env, type, "add", "(ILjava/lang/Object;)V"), 0, main);
}

JNIEXPORT jobject Java_Main_make(JNIEnv *env, jclass main) {
    jclass type = (*env)->FindClass(env, "Product");
    return (*env)->NewObject(env, type, (*env)->GetMethodID(env, type, "<init>", "()V"));
}

JNIEXPORT void Java_Main_idle(JNIEnv *env, jclass main) {
    (*env)->CallStaticVoidMethod(env, main, (*env)->GetStaticMethodID(env, main, "forgotten", "()V"));
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6);
    jclass main = (*env)->FindClass(env, "Main");
    (*env)->CallStaticVoidMethod(env, main, (*env)->GetStaticMethodID(env, main, "loaded", "()V"));
    return JNI_VERSION_1_6;
}
