// The native side of Main.java. It is also built for ARM, where there are no system headers.
#include <jni.h>

struct timespec { long seconds, nanos; };
enum { THREAD_CLOCK = 3 };
int clock_gettime(int, struct timespec *);
int open(const char *, int, ...);
int close(int);
long read(int, void *, unsigned long);

JNIEXPORT jlong Java_Main_cpuNanos(JNIEnv *env, jclass type) {
  struct timespec now;
  clock_gettime(THREAD_CLOCK, &now);
  return now.seconds * 1000000000LL + now.nanos;
}

JNIEXPORT jint Java_Main_spin(JNIEnv *env, jclass type, jint rounds) {
  unsigned x = 1;
  for (int i = 0; i < rounds; i++) x = (x * 31 + (x >> 7)) ^ i;
  return x;
}

JNIEXPORT jint Java_Main_readZeros(JNIEnv *env, jclass type) {
  static char buffer[1 << 20];
  int file = open("/dev/zero", 0), total = 0;
  for (int i = 0; i < 16; i++) total += read(file, buffer, sizeof buffer);
  close(file);
  return total;
}

JNIEXPORT jint Java_Main_ask(JNIEnv *env, jclass type, jintArray numbers, jint rounds, jboolean never) {
  jint copy[64], total = 0;
  jmethodID callback = (*env)->GetStaticMethodID(env, type, "callback", "()V");
  for (int i = 0; i < rounds; i++) {
    for (int j = 0; j < 8; j++) (*env)->GetIntArrayRegion(env, numbers, 0, 64, copy);
    (*env)->DeleteLocalRef(env, (*env)->FindClass(env, "java/lang/String"));
    (*env)->CallStaticVoidMethod(env, type, callback);
#ifdef __x86_64__
    // The ARM build lacks these, so nothing predicts them.
    for (int j = 0; j < 4; j++) (*env)->SetIntArrayRegion(env, numbers, 0, 64, copy);
#endif
    if (never) (*env)->MonitorEnter(env, numbers);
    total += copy[0];
  }
  return total;
}
