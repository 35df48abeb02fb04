// The names under which native methods are exported. Each function has a JNI call of its own, to tell it by.
#include "system.h"

// native static Lfix/Names;->over(I)V
// jni: EnsureLocalCapacity
NATIVE void Java_fix_Names_over__I(JNIEnv *env, jclass self, jint n) { (*env)->EnsureLocalCapacity(env, n); }

// native static Lfix/Names;->over()V
// jni: ExceptionClear
NATIVE void Java_fix_Names_over__(JNIEnv *env, jclass self) { (*env)->ExceptionClear(env); }

// native static Lfix/Names;->over([[Ljava/lang/String;J)I
// jni: GetArrayLength
NATIVE jint Java_fix_Names_over___3_3Ljava_lang_String_2J(JNIEnv *env, jclass self, jarray array, jlong n) {
	return (*env)->GetArrayLength(env, array);
}

// native Lfix/Names;->over(Lfix/Names$In_ner;)V
// jni: DeleteLocalRef
NATIVE void Java_fix_Names_over__Lfix_Names_00024In_1ner_2(JNIEnv *env, jobject self, jobject value) {
	(*env)->DeleteLocalRef(env, value);
}

// native static Lfix/Names;->over(D)V unbound

// The runtime tries the short name first, even if the long one is there too.
// native static Lfix/Names;->shared(I)I
// jni: GetVersion
NATIVE jint Java_fix_Names_shared(JNIEnv *env, jclass self) { return (*env)->GetVersion(env); }

NATIVE jint Java_fix_Names_shared__I(JNIEnv *env, jclass self, jint n) { return n; }

// A long name needs no overload.
// native static Lfix/Names;->alone(Z)Z
// jni: ExceptionCheck
NATIVE jboolean Java_fix_Names_alone__Z(JNIEnv *env, jclass self, jboolean b) { return (*env)->ExceptionCheck(env); }

// native Lfix/my_app/Snake_case;->_get__value_1()V
// jni: MonitorEnter
NATIVE void Java_fix_my_1app_Snake_1case__1get_1_1value_11(JNIEnv *env, jobject self) { (*env)->MonitorEnter(env, self); }

// native Lfix/Names$Inner$1;->access$000()V
// jni: MonitorExit
NATIVE void Java_fix_Names_00024Inner_000241_access_00024000(JNIEnv *env, jobject self) { (*env)->MonitorExit(env, self); }

// native static Lfix/Größe;->名前()V
// jni: ExceptionDescribe
NATIVE void Java_fix_Gr_000f6_000dfe__0540d_0524d(JNIEnv *env, jclass self) { (*env)->ExceptionDescribe(env); }

// A character beyond 16 bits is two escapes.
// native static Lfix/Names;->𝒳()Z
// jni: IsSameObject
NATIVE jboolean Java_fix_Names__0d835_0dcb3(JNIEnv *env, jclass self) { return (*env)->IsSameObject(env, self, NULL); }

// Kotlin puts a hyphen in the name of a function that takes a value class.
// native static Lfix/Names;->size-WZ4Q5Ns(I)I
// jni: PushLocalFrame
NATIVE jint Java_fix_Names_size_0002dWZ4Q5Ns(JNIEnv *env, jclass self, jint n) { return (*env)->PushLocalFrame(env, n); }

// native static Lfix/Names;->missing()V unbound
// native Lfix/Absent;->over(I)V unbound

// The runtime cannot find a function that is not exported.
// native static Lfix/Names;->hidden()V unbound
HIDDEN void Java_fix_Names_hidden(JNIEnv *env, jclass self) {}

// state.c registers a method of this name with another signature, and one with this signature in other classes.
// native Lfix/Table;->size([J)I unbound
// native static Lfix/Yellow;->make(I)Ljava/lang/Object; unbound
