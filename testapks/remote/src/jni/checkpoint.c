#include <jni.h>

int raise(int);

/* Does nothing, but in the server's build, where the worker stops in the middle of the call. */
JNIEXPORT void Java_app_Till_checkpoint(JNIEnv *env, jclass type) {
#ifdef SERVER
	raise(19 /* SIGSTOP */);
#endif
}
