#include <jni.h>

JNIEXPORT void Java_app_Filters_00024Effects_invert(JNIEnv *env, jclass type, jintArray array) {
	jsize length = (*env)->GetArrayLength(env, array);
	jint *pixels = (*env)->GetIntArrayElements(env, array, 0);
	for (jsize i = 0; i < length; i++) pixels[i] = 255 - pixels[i];
	(*env)->ReleaseIntArrayElements(env, array, pixels, 0);
}
