// libhello.so is built from this, with Android's jni.h in the include path:
//
//	clang --target=aarch64-linux-android21 -O2 -fPIC -nostdlibinc -c hello.c
//	ld.lld -shared -s -z max-page-size=16 hello.o -o libhello.so
#include <jni.h>

JNIEXPORT void Java_com_example_Hello_greet(JNIEnv *env, jobject self) {
	jmethodID show = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, self), "show", "(Ljava/lang/String;)V");
	(*env)->CallVoidMethod(env, self, show, (*env)->NewStringUTF(env, "hello"));
}
