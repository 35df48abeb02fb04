// The ways in which C code carries JNIEnv through registers, the stack and calls.
#include "system.h"

// In libhelp.so.
jint help_throw(JNIEnv *env, const char *name, const char *message);
jint help_descriptor(JNIEnv *env, jobject descriptor);
void help_each(JNIEnv *env, jobjectArray array, void (*visit)(JNIEnv *, jobject));
JNIEnv *help_env(void);
// In other_mode.c.
HIDDEN jint other_length(JNIEnv *env, jarray array);
HIDDEN jint other_bounce(JNIEnv *env, jstring text);

// native static Lfix/Flow;->fields(Lfix/Bean;)V
// jni: GetObjectClass GetFieldID GetBooleanField SetBooleanField GetByteField SetByteField GetCharField SetCharField
// jni: GetShortField SetShortField GetIntField SetIntField GetLongField SetLongField GetFloatField SetFloatField
// jni: GetDoubleField SetDoubleField DeleteLocalRef
NATIVE void Java_fix_Flow_fields(JNIEnv *env, jclass self, jobject bean) {
	jclass type = (*env)->GetObjectClass(env, bean);
#define BUMP(Type, name, signature) do { \
		jfieldID id = (*env)->GetFieldID(env, type, name, signature); \
		if (id == NULL) return; \
		(*env)->Set##Type##Field(env, bean, id, (*env)->Get##Type##Field(env, bean, id) + 1); \
	} while (0)
	BUMP(Boolean, "z", "Z");
	BUMP(Byte, "b", "B");
	BUMP(Char, "c", "C");
	BUMP(Short, "s", "S");
	BUMP(Int, "i", "I");
	BUMP(Long, "j", "J");
	BUMP(Float, "f", "F");
	BUMP(Double, "d", "D");
	(*env)->DeleteLocalRef(env, type);
}

// More values are live across the calls than there are registers.
// native Lfix/Flow;->spills([I[I)I
// jni: GetIntArrayElements GetArrayLength ExceptionCheck SetIntArrayRegion ReleaseIntArrayElements
NATIVE jint Java_fix_Flow_spills(JNIEnv *env, jobject self, jintArray in, jintArray out) {
	jint *v = (*env)->GetIntArrayElements(env, in, NULL);
	jint n = (*env)->GetArrayLength(env, in);
	jint a = v[0], b = v[1], c = v[2], d = v[3], e = v[4], f = v[5], g = v[6], h = v[7];
	jint i = v[8], j = v[9], k = v[10], l = v[11], m = v[12], o = v[13];
	for (jint at = 0; at < n; at++) {
		for (jint round = 0; round < v[at]; round++) {
			a += b ^ o; b += c * a; c ^= d + b; d += e ^ c; e += f * d; f ^= g + e; g += h ^ f;
			h += i * g; i ^= j + h; j += k ^ i; k += l * j; l ^= m + k; m += o ^ l; o += a * m;
			usleep(o);
		}
		if ((*env)->ExceptionCheck(env)) break;
	}
	jint state[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, o};
	(*env)->SetIntArrayRegion(env, out, 0, COUNT(state), state);
	(*env)->ReleaseIntArrayElements(env, in, v, JNI_ABORT);
	return a;
}

// native static Lfix/Flow;->bigFrame(I[B)I
// jni: SetByteArrayRegion ExceptionOccurred
// imports: read
NATIVE jint Java_fix_Flow_bigFrame(JNIEnv *env, jclass self, jint fd, jbyteArray out) {
	jbyte buffer[70000];
	jint total = 0;
	for (long n; (n = read(fd, buffer, sizeof buffer)) > 0; total += n) {
		buffer[n - 1] ^= 1;
		(*env)->SetByteArrayRegion(env, out, total, n, buffer);
		if ((*env)->ExceptionOccurred(env)) return -1;
	}
	return total;
}

// native static Lfix/Flow;->variableFrame(Ljava/lang/String;)Ljava/lang/String;
// jni: GetStringLength GetStringRegion NewString
NATIVE jstring Java_fix_Flow_variableFrame(JNIEnv *env, jclass self, jstring text) {
	jsize n = (*env)->GetStringLength(env, text);
	jchar chars[n + 1];
	(*env)->GetStringRegion(env, text, 0, n, chars);
	for (jsize i = 0; i < n; i++) chars[i] ^= 32;
	return (*env)->NewString(env, chars, n);
}

// native static Lfix/Flow;->alignedFrame([F)V
// jni: GetFloatArrayRegion SetFloatArrayRegion
NATIVE void Java_fix_Flow_alignedFrame(JNIEnv *env, jclass self, jfloatArray array) {
	jfloat matrix[16] __attribute__((aligned(64)));
	(*env)->GetFloatArrayRegion(env, array, 0, 16, matrix);
	for (int i = 0; i < 16; i++) matrix[i] *= 2;
	(*env)->SetFloatArrayRegion(env, array, 0, 16, matrix);
}

HIDDEN NOINLINE jint fifth(jint a, jint b, jint c, jshortArray array, JNIEnv *env) {
	jshort values[] = {a, b, c};
	(*env)->SetShortArrayRegion(env, array, 0, 3, values);
	return (*env)->EnsureLocalCapacity(env, a + b);
}

HIDDEN NOINLINE jint ninth(jint a, jlong b, jint c, jint d, jdouble x, jint e, jint f, jint g, jshortArray array, JNIEnv *env) {
	if ((*env)->PushLocalFrame(env, a + (jint)b + c + d + (jint)x) != 0) return -1;
	jint result = fifth(e, f, g, array, env);
	(*env)->PopLocalFrame(env, NULL);
	return result;
}

// native static Lfix/Flow;->lateArguments(I[S)I
// jni: PushLocalFrame SetShortArrayRegion EnsureLocalCapacity PopLocalFrame
NATIVE jint Java_fix_Flow_lateArguments(JNIEnv *env, jclass self, jint n, jshortArray array) {
	return ninth(n, n + 1, n + 2, n + 3, n, n + 4, n + 5, n + 6, array, env);
}

// The class is known only from the parameter's type, so the parameter must be found past the numbers.
// native static Lfix/Flow;->afterNumbers(FDJLjava/lang/String;)I
// jni: GetObjectClass GetMethodID CallIntMethod
// uses: GetMethodID Ljava/lang/String;->indexOf(I)I
// uses: CallIntMethod Ljava/lang/String;->indexOf(I)I
NATIVE jint Java_fix_Flow_afterNumbers(JNIEnv *env, jclass self, jfloat f, jdouble d, jlong j, jstring text) {
	jmethodID id = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, text), "indexOf", "(I)I");
	return (*env)->CallIntMethod(env, text, id, (jint)(f + d) + (jint)j);
}

// native Lfix/Flow;->afterMany(IJFLjava/lang/String;DIJIIFDFDFDFLjava/lang/Integer;)J
// jni: GetObjectClass GetMethodID CallLongMethod
// uses: GetMethodID Ljava/lang/Integer;->longValue()J
// uses: CallLongMethod Ljava/lang/Integer;->longValue()J
NATIVE jlong Java_fix_Flow_afterMany(JNIEnv *env, jobject self, jint a, jlong b, jfloat c, jstring text, jdouble d,
		jint e, jlong f, jint g, jint h, jfloat i, jdouble j, jfloat k, jdouble l, jfloat m, jdouble n, jfloat o, jobject boxed) {
	jmethodID id = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, boxed), "longValue", "()J");
	return (*env)->CallLongMethod(env, boxed, id) + b + f;
}

static jint depth(JNIEnv *env, jobject node, jfieldID left, jfieldID right) {
	if (node == NULL) return 0;
	jint l = depth(env, (*env)->GetObjectField(env, node, left), left, right);
	jint r = depth(env, (*env)->GetObjectField(env, node, right), left, right);
	(*env)->DeleteLocalRef(env, node);
	return 1 + (l > r ? l : r);
}

// native static Lfix/Flow;->depth(Lfix/Node;)I
// jni: FindClass GetFieldID GetObjectField DeleteLocalRef
// uses: FindClass Lfix/Node;
// uses: GetFieldID Lfix/Node;->left:Lfix/Node; Lfix/Node;->right:Lfix/Node;
// uses: GetObjectField Lfix/Node;->left:Lfix/Node; Lfix/Node;->right:Lfix/Node;
NATIVE jint Java_fix_Flow_depth(JNIEnv *env, jclass self, jobject root) {
	jclass node = (*env)->FindClass(env, "fix/Node");
	jfieldID left = (*env)->GetFieldID(env, node, "left", "Lfix/Node;");
	return depth(env, root, left, (*env)->GetFieldID(env, node, "right", "Lfix/Node;"));
}

static jobject odd(jint n, jobject value, JNIEnv *env);

static NOINLINE jobject even(JNIEnv *env, jint n, jobject value) {
	if (n == 0) return (*env)->NewLocalRef(env, value);
	return odd(n - 1, (*env)->GetSuperclass(env, value), env);
}

static NOINLINE jobject odd(jint n, jobject value, JNIEnv *env) {
	if (n == 0) return (*env)->AllocObject(env, value);
	return even(env, n - 1, value);
}

// native static Lfix/Flow;->mutual(ILjava/lang/Class;)Ljava/lang/Object;
// jni: NewLocalRef GetSuperclass AllocObject
NATIVE jobject Java_fix_Flow_mutual(JNIEnv *env, jclass self, jint n, jclass type) { return even(env, n, type); }

// native static Lfix/Flow;->tail()I
// jni: GetVersion
NATIVE jint Java_fix_Flow_tail(JNIEnv *env, jclass self) { return (*env)->GetVersion(env); }

// native static Lfix/Flow;->maybeTail(Ljava/lang/Throwable;)V
// jni: Throw
NATIVE void Java_fix_Flow_maybeTail(JNIEnv *env, jclass self, jthrowable error) {
	if (error != NULL) (*env)->Throw(env, error);
}

// The compiler makes one call instruction of these.
// native static Lfix/Flow;->newArray(II)Ljava/lang/Object;
// jni: NewBooleanArray NewByteArray NewCharArray NewShortArray NewIntArray NewLongArray NewFloatArray NewDoubleArray
// unresolved: 0
NATIVE jobject Java_fix_Flow_newArray(JNIEnv *env, jclass self, jint kind, jint n) {
	switch (kind) {
	case 4: return (*env)->NewBooleanArray(env, n);
	case 5: return (*env)->NewCharArray(env, n);
	case 6: return (*env)->NewFloatArray(env, n);
	case 7: return (*env)->NewDoubleArray(env, n);
	case 8: return (*env)->NewByteArray(env, n);
	case 9: return (*env)->NewShortArray(env, n);
	case 10: return (*env)->NewIntArray(env, n);
	case 11: return (*env)->NewLongArray(env, n);
	}
	return NULL;
}

static NOINLINE jvalue call_by_type(JNIEnv *env, jobject target, jmethodID id, int type, ...) {
	jvalue result = {0};
	va_list args;
	va_start(args, type);
	switch (type) {
	case 'V': (*env)->CallVoidMethodV(env, target, id, args); break;
	case '[':
	case 'L': result.l = (*env)->CallObjectMethodV(env, target, id, args); break;
	case 'Z': result.z = (*env)->CallBooleanMethodV(env, target, id, args); break;
	case 'B': result.b = (*env)->CallByteMethodV(env, target, id, args); break;
	case 'C': result.c = (*env)->CallCharMethodV(env, target, id, args); break;
	case 'S': result.s = (*env)->CallShortMethodV(env, target, id, args); break;
	case 'I': result.i = (*env)->CallIntMethodV(env, target, id, args); break;
	case 'J': result.j = (*env)->CallLongMethodV(env, target, id, args); break;
	case 'F': result.f = (*env)->CallFloatMethodV(env, target, id, args); break;
	case 'D': result.d = (*env)->CallDoubleMethodV(env, target, id, args); break;
	default: (*env)->FatalError(env, "bad type");
	}
	va_end(args);
	return result;
}

// native static Lfix/Flow;->invoke(Ljava/lang/Object;Ljava/lang/reflect/Method;C)J
// jni: FromReflectedMethod CallVoidMethodV CallObjectMethodV CallBooleanMethodV CallByteMethodV CallCharMethodV
// jni: CallShortMethodV CallIntMethodV CallLongMethodV CallFloatMethodV CallDoubleMethodV FatalError
// unresolved: 0
NATIVE jlong Java_fix_Flow_invoke(JNIEnv *env, jclass self, jobject target, jobject method, jchar type) {
	return call_by_type(env, target, (*env)->FromReflectedMethod(env, method), type, 1, 2.0).j;
}

// native static Lfix/Flow;->interpret([BLjava/lang/Object;)I
// jni: GetByteArrayElements MonitorEnter MonitorExit IsSameObject GetObjectRefType ExceptionDescribe ExceptionClear
// jni: GetDirectBufferCapacity IsInstanceOf ReleaseByteArrayElements
// unresolved: 0
NATIVE jint Java_fix_Flow_interpret(JNIEnv *env, jclass self, jbyteArray program, jobject value) {
	jbyte *code = (*env)->GetByteArrayElements(env, program, NULL);
	jint sum = 0;
	for (jbyte *pc = code;; pc++) {
		switch (*pc) {
		case 0: (*env)->ReleaseByteArrayElements(env, program, code, 0); return sum;
		case 1: sum += (*env)->MonitorEnter(env, value); break;
		case 2: sum += (*env)->MonitorExit(env, value); break;
		case 3: sum ^= (*env)->IsSameObject(env, value, NULL); break;
		case 4: sum *= (*env)->GetObjectRefType(env, value); break;
		case 5: (*env)->ExceptionDescribe(env); // falls through
		case 6: (*env)->ExceptionClear(env); break;
		case 8: sum -= (*env)->GetDirectBufferCapacity(env, value); break;
		case 9: pc += (*env)->IsInstanceOf(env, value, self); break;
		}
	}
}

struct slice { jlongArray array; jint from, count; JNIEnv *env; jlong bias[3]; };

HIDDEN NOINLINE struct slice whole(JNIEnv *env, jlongArray array) {
	return (struct slice){array, 0, (*env)->GetArrayLength(env, array), env, {1, 2, 3}};
}

HIDDEN NOINLINE jlong last(struct slice s) {
	jlong value;
	(*s.env)->GetLongArrayRegion(s.env, s.array, s.from + s.count - 1, 1, &value);
	return value + s.bias[1];
}

// native static Lfix/Flow;->byValue([J)J
// jni: GetArrayLength GetLongArrayRegion
NATIVE jlong Java_fix_Flow_byValue(JNIEnv *env, jclass self, jlongArray array) { return last(whole(env, array)); }

static NOINLINE void fail(JNIEnv *env, const char *name, const char *format, ...) {
	char message[256];
	va_list args;
	va_start(args, format);
	vsnprintf(message, sizeof message, format, args);
	va_end(args);
	jclass type = (*env)->FindClass(env, name);
	if (type != NULL) (*env)->ThrowNew(env, type, message);
}

// native static Lfix/Flow;->copy(Ljava/lang/String;[B)I
// jni: FindClass ThrowNew GetStringUTFChars ReleaseStringUTFChars GetArrayLength GetPrimitiveArrayCritical
// jni: ReleasePrimitiveArrayCritical
// uses: FindClass Ljava/lang/NullPointerException; Ljava/io/IOException;
// uses: ThrowNew Ljava/lang/NullPointerException; Ljava/io/IOException;
// imports: close open vsnprintf write
NATIVE jint Java_fix_Flow_copy(JNIEnv *env, jclass self, jstring path, jbyteArray data) {
	jint result = -1;
	if (path == NULL) {
		fail(env, "java/lang/NullPointerException", "path");
		return -1;
	}
	const char *name = (*env)->GetStringUTFChars(env, path, NULL);
	int fd = open(name, 1);
	if (fd < 0) {
		fail(env, "java/io/IOException", "%s: %d", name, fd);
		goto release;
	}
	jsize n = (*env)->GetArrayLength(env, data);
	void *bytes = (*env)->GetPrimitiveArrayCritical(env, data, NULL);
	if (bytes == NULL) goto shut;
	result = write(fd, bytes, n);
	(*env)->ReleasePrimitiveArrayCritical(env, data, bytes, JNI_ABORT);
shut:
	close(fd);
release:
	(*env)->ReleaseStringUTFChars(env, path, name);
	return result;
}

// native static Lfix/Flow;->otherLibrary(Ljava/io/FileDescriptor;)I
// jni: FindClass GetFieldID GetIntField ExceptionCheck ExceptionClear ThrowNew DeleteLocalRef
// uses: FindClass Ljava/io/FileDescriptor; Ljava/lang/IllegalStateException;
// uses: GetFieldID Ljava/io/FileDescriptor;->descriptor:I
// uses: GetIntField Ljava/io/FileDescriptor;->descriptor:I
// uses: ThrowNew Ljava/lang/IllegalStateException;
// imports: none
NATIVE jint Java_fix_Flow_otherLibrary(JNIEnv *env, jclass self, jobject descriptor) {
	jint fd = help_descriptor(env, descriptor);
	return fd >= 0 ? fd : help_throw(env, "java/lang/IllegalStateException", "closed");
}

static void unlock(JNIEnv *env, jobject value) { (*env)->MonitorExit(env, value); }

// native static Lfix/Flow;->thereAndBack([Ljava/lang/Object;)V
// jni: GetArrayLength GetObjectArrayElement MonitorExit DeleteLocalRef GetEnv ExceptionDescribe
// unresolved: 0
NATIVE void Java_fix_Flow_thereAndBack(JNIEnv *env, jclass self, jobjectArray array) {
	help_each(env, array, unlock);
	JNIEnv *again = help_env();
	(*again)->ExceptionDescribe(again);
}

HIDDEN NOINLINE jint same_mode(JNIEnv *env, jstring text) { return (*env)->GetStringLength(env, text) + 1; }

// native static Lfix/Flow;->otherMode([ILjava/lang/String;)I
// jni: GetArrayLength GetStringUTFLength GetStringLength
// unresolved: 0
NATIVE jint Java_fix_Flow_otherMode(JNIEnv *env, jclass self, jarray array, jstring text) {
	if (other_length(env, array) == 0) return 0;
	return other_bounce(env, text);
}
