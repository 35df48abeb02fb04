#include <jni.h>

JNIEXPORT void Java_app_Filters_blur(JNIEnv *env, jclass type, jintArray from, jintArray to, jint width) {
	jsize length = (*env)->GetArrayLength(env, from);
	jint *in = (*env)->GetIntArrayElements(env, from, 0), *out = (*env)->GetIntArrayElements(env, to, 0);
	for (jsize i = width; i < length - width; i++) {
		out[i] = (4 * in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]) / 8;
	}
	(*env)->ReleaseIntArrayElements(env, to, out, 0);
	(*env)->ReleaseIntArrayElements(env, from, in, JNI_ABORT);
}

static int error;

JNIEXPORT void Java_app_Filters_dither(JNIEnv *env, jclass type, jintArray array) {
	jsize length = (*env)->GetArrayLength(env, array);
	jint *pixels = (*env)->GetIntArrayElements(env, array, 0);
	for (jsize i = 0; i < length; i++) {
		int wanted = pixels[i] + error;
		pixels[i] = wanted & ~63;
		error = wanted & 63;
	}
	(*env)->ReleaseIntArrayElements(env, array, pixels, 0);
}
