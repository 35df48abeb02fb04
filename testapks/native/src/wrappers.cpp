// C++ on the stack: jni.h's wrappers, destructors, exceptions, templates and virtual calls.
#include "scoped.h"

// Figure 3.6 of the FREEME thesis.
// native static LHelloWorld;->getHello(Ljava/lang/String;)Ljava/lang/String;
// jni: GetStringUTFChars NewStringUTF ReleaseStringUTFChars
// uses: none
// unresolved: 0
NATIVE jstring Java_HelloWorld_getHello(JNIEnv *env, jclass, jstring name) {
	const char *hello = "Hello ";
	const char *chars = env->GetStringUTFChars(name, nullptr);
	char *joined = static_cast<char *>(malloc(strlen(hello) + strlen(chars) + 1));
	strcpy(joined, hello);
	strcat(joined, chars);
	jstring result = env->NewStringUTF(joined);
	env->ReleaseStringUTFChars(name, chars);
	free(joined);
	return result;
}

// native static Lfix/Wrappers;->list([Ljava/lang/String;)Ljava/util/List;
// jni: FindClass GetMethodID NewObjectV GetArrayLength GetObjectArrayElement CallBooleanMethodV DeleteLocalRef
// uses: FindClass Ljava/util/ArrayList;
// uses: GetMethodID Ljava/util/ArrayList;-><init>(I)V Ljava/util/ArrayList;->add(Ljava/lang/Object;)Z
// uses: NewObjectV Ljava/util/ArrayList;-><init>(I)V
// uses: CallBooleanMethodV Ljava/util/ArrayList;->add(Ljava/lang/Object;)Z
NATIVE jobject Java_fix_Wrappers_list(JNIEnv *env, jclass, jobjectArray array) {
	Local<jclass> type(env, env->FindClass("java/util/ArrayList"));
	jsize n = env->GetArrayLength(array);
	Local<jobject> list(env, env->NewObject(type.get(), env->GetMethodID(type.get(), "<init>", "(I)V"), n));
	jmethodID add = env->GetMethodID(type.get(), "add", "(Ljava/lang/Object;)Z");
	for (jsize i = 0; i < n; i++) {
		Local<jobject> element(env, env->GetObjectArrayElement(array, i));
		if (!env->CallBooleanMethod(list.get(), add, element.get())) return nullptr;
	}
	return list.release();
}

static NOINLINE Local<jclass> findClass(JNIEnv *env, const char *name) { return Local<jclass>(env, env->FindClass(name)); }

// It shares the wrappers with the method above, but none of its names.
// native static Lfix/Wrappers;->exists(Ljava/lang/String;)Z
// jni: FindClass GetMethodID NewObjectV CallBooleanMethodV DeleteLocalRef
// uses: FindClass Ljava/io/File;
// uses: GetMethodID Ljava/io/File;-><init>(Ljava/lang/String;)V Ljava/io/File;->exists()Z
// uses: NewObjectV Ljava/io/File;-><init>(Ljava/lang/String;)V
// uses: CallBooleanMethodV Ljava/io/File;->exists()Z
NATIVE jboolean Java_fix_Wrappers_exists(JNIEnv *env, jclass, jstring path) {
	Local<jclass> type = findClass(env, "java/io/File");
	Local<jobject> file(env, env->NewObject(type.get(), env->GetMethodID(type.get(), "<init>", "(Ljava/lang/String;)V"), path));
	return env->CallBooleanMethod(file.get(), env->GetMethodID(type.get(), "exists", "()Z"));
}

// native static Lfix/Wrappers;->model()Ljava/lang/String;
// jni: FindClass GetStaticFieldID GetStaticObjectField GetStaticMethodID CallStaticObjectMethodV DeleteLocalRef
// uses: FindClass Landroid/os/Build; Ljava/lang/String;
// uses: GetStaticFieldID Landroid/os/Build;->MODEL:Ljava/lang/String;
// uses: GetStaticObjectField Landroid/os/Build;->MODEL:Ljava/lang/String;
// uses: GetStaticMethodID Ljava/lang/String;->valueOf(Ljava/lang/Object;)Ljava/lang/String;
// uses: CallStaticObjectMethodV Ljava/lang/String;->valueOf(Ljava/lang/Object;)Ljava/lang/String;
NATIVE jobject Java_fix_Wrappers_model(JNIEnv *env, jclass) {
	Local<jclass> build = findClass(env, "android/os/Build"), string = findClass(env, "java/lang/String");
	static jfieldID model = env->GetStaticFieldID(build.get(), "MODEL", "Ljava/lang/String;");
	static jmethodID valueOf = env->GetStaticMethodID(string.get(), "valueOf", "(Ljava/lang/Object;)Ljava/lang/String;");
	return env->CallStaticObjectMethod(string.get(), valueOf, env->GetStaticObjectField(build.get(), model));
}

struct Failure { const char *message; };
struct Pending {};

static NOINLINE void check(JNIEnv *env) {
	if (env->ExceptionCheck()) throw Pending();
}

static NOINLINE jint parse(const char *text) {
	if (text == nullptr || *text == 0) throw Failure{"empty"};
	return *text - '0';
}

// Only landing pads lead to the last four functions.
// native Lfix/Wrappers;->parse(Ljava/lang/String;)I
// jni: MonitorEnter MonitorExit GetStringUTFChars ReleaseStringUTFChars ExceptionCheck
// jni: FindClass ThrowNew ExceptionDescribe FatalError
// uses: FindClass Ljava/lang/NumberFormatException;
// uses: ThrowNew Ljava/lang/NumberFormatException;
NATIVE jint Java_fix_Wrappers_parse(JNIEnv *env, jobject self, jstring text) {
	try {
		Monitor lock(env, self);
		Chars chars(env, text);
		check(env);
		return parse(chars.get());
	} catch (const Failure &failure) {
		env->ThrowNew(env->FindClass("java/lang/NumberFormatException"), failure.message);
	} catch (const Pending &) {
		env->ExceptionDescribe();
	} catch (...) {
		env->FatalError("unknown exception");
	}
	return -1;
}

static NOINLINE jint compareAll(JNIEnv *env, jstring a, jstring b, jstring c) {
	Chars first(env, a), second(env, b);
	if (parse(first.get()) > parse(second.get())) return 1;
	Chars third(env, c);
	return strcmp(second.get(), third.get());
}

static NOINLINE void translate(JNIEnv *env) {
	try {
		throw;
	} catch (const Failure &) {
		Local<jthrowable> cause(env, env->ExceptionOccurred());
		env->ExceptionClear();
		env->Throw(cause.get());
	}
}

// native static Lfix/Wrappers;->rethrow(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;)I
// jni: GetStringUTFChars ReleaseStringUTFChars ExceptionOccurred ExceptionClear Throw DeleteLocalRef
NATIVE jint Java_fix_Wrappers_rethrow(JNIEnv *env, jclass, jstring a, jstring b, jstring c) {
	try {
		return compareAll(env, a, b, c);
	} catch (...) {
		translate(env);
		return 0;
	}
}

template <typename T, typename Array, T *(JNIEnv::*Get)(Array, jboolean *), void (JNIEnv::*Release)(Array, T *, jint)>
class Elements {
public:
	Elements(JNIEnv *env, Array array) : env_(env), array_(array), data_((env->*Get)(array, nullptr)) {}
	~Elements() { (env_->*Release)(array_, data_, 0); }
	T *begin() { return data_; }
	T *end() { return data_ + env_->GetArrayLength(array_); }

private:
	JNIEnv *env_;
	Array array_;
	T *data_;
};
#define ELEMENTS(T, Name) Elements<T, T##Array, &JNIEnv::Get##Name##ArrayElements, &JNIEnv::Release##Name##ArrayElements>

// native static Lfix/Wrappers;->sum([S[J[D)D
// jni: GetArrayLength GetShortArrayElements ReleaseShortArrayElements GetLongArrayElements ReleaseLongArrayElements
// jni: GetDoubleArrayElements ReleaseDoubleArrayElements
NATIVE jdouble Java_fix_Wrappers_sum(JNIEnv *env, jclass, jshortArray a, jlongArray b, jdoubleArray c) {
	jdouble sum = 0;
	for (jshort &value : ELEMENTS(jshort, Short)(env, a)) sum += value++;
	for (jlong &value : ELEMENTS(jlong, Long)(env, b)) sum += value++;
	for (jdouble &value : ELEMENTS(jdouble, Double)(env, c)) sum += value++;
	return sum;
}

// Function erases a lambda's type, as std::function does.
class Function {
	struct Base {
		virtual ~Base() {}
		virtual void call(jint) = 0;
	};
	template <typename F> struct Holder : Base {
		explicit Holder(F f) : f(f) {}
		void call(jint n) override { f(n); }
		F f;
	};
	Base *base_;

public:
	template <typename F> Function(F f) : base_(new Holder<F>(f)) {}
	~Function() { delete base_; }
	void operator()(jint n) const { base_->call(n); }
};

HIDDEN NOINLINE void repeat(jint n, const Function &f) {
	for (jint i = 0; i < n; i++) f(i);
}

// native static Lfix/Wrappers;->byCopy([Ljava/lang/Object;I)V
// jni: SetObjectArrayElement
// unresolved: 0
NATIVE void Java_fix_Wrappers_byCopy(JNIEnv *env, jclass, jobjectArray array, jint n) {
	repeat(n, [=](jint i) { env->SetObjectArrayElement(array, i, nullptr); });
}

// native static Lfix/Wrappers;->byReference([ZI)V
// jni: SetBooleanArrayRegion
// unresolved: 0
NATIVE void Java_fix_Wrappers_byReference(JNIEnv *env, jclass, jbooleanArray array, jint n) {
	jboolean yes = JNI_TRUE;
	repeat(n, [&](jint i) { env->SetBooleanArrayRegion(array, i, 1, &yes); });
}

// The virtual methods from version on are at the offsets of GetVersion, DefineClass and FindClass, and of JavaVM's
// AttachCurrentThread, DetachCurrentThread and GetEnv.
class Registry {
public:
	virtual ~Registry() {}
	virtual void open() {}
	virtual void shut() {}
	virtual jint version() = 0;
	virtual void define(const char *name) = 0;
	virtual void *find(const char *name) = 0;
};

namespace {
class Libraries : public Registry {
	jint version() override { return getpid(); }
	void define(const char *name) override { unlink(name); }
	void *find(const char *name) override { return dlopen(name, 0); }
};

class Classes : public Registry {
public:
	explicit Classes(JNIEnv *env) : env_(env) {}

private:
	jint version() override { return env_->GetVersion(); }
	void define(const char *name) override { env_->DefineClass(name, nullptr, nullptr, 0); }
	void *find(const char *name) override { return env_->FindClass(name); }
	JNIEnv *env_;
};
}

NOINLINE void *lookUp(Registry *registry, const char *name) {
	if (registry->version() > 4) registry->define(name);
	return registry->find(name);
}

// native static Lfix/Wrappers;->virtualOnly()Z
// jni: none
// uses: none
// imports: dlopen getpid unlink
// unresolved: 0
NATIVE jboolean Java_fix_Wrappers_virtualOnly(JNIEnv *, jclass) {
	Libraries libraries;
	return lookUp(&libraries, "java/lang/Thread") != nullptr;
}

// native static Lfix/Wrappers;->virtualToJava()Z
// jni: GetVersion DefineClass FindClass
// imports: none
// unresolved: 0
NATIVE jboolean Java_fix_Wrappers_virtualToJava(JNIEnv *env, jclass) {
	Classes classes(env);
	return lookUp(&classes, "java/lang/Thread") != nullptr;
}

// The two calls are the same instructions, on different objects.
// native static Lfix/Wrappers;->either(Ljava/nio/ByteBuffer;Z)Z
// jni: GetDirectBufferAddress FindClass
// unresolved: some
NATIVE jboolean Java_fix_Wrappers_either(JNIEnv *env, jclass, jobject buffer, jboolean java) {
	Registry *registry = static_cast<Registry *>(env->GetDirectBufferAddress(buffer));
	if (registry->version() == 0) return false;
	if (java) return env->FindClass("fix/Either") != nullptr;
	return registry->find("fix/Either") != nullptr;
}

// Its callers have it inlined, but it is exported too, so a copy stays that nothing calls.
void throwState(JNIEnv *env, const char *message) {
	env->ThrowNew(env->FindClass("java/lang/IllegalStateException"), message);
}

// native Lfix/Wrappers;->superCall(I)I
// jni: FindClass ThrowNew GetMethodID CallNonvirtualIntMethodV
// uses: FindClass Ljava/lang/IllegalStateException; Ljava/lang/Object;
// uses: ThrowNew Ljava/lang/IllegalStateException;
// uses: GetMethodID Ljava/lang/Object;->hashCode()I
// uses: CallNonvirtualIntMethodV Ljava/lang/Object;->hashCode()I
NATIVE jint Java_fix_Wrappers_superCall(JNIEnv *env, jobject self, jint n) {
	if (n < 0) {
		throwState(env, "negative");
		return 0;
	}
	jclass object = env->FindClass("java/lang/Object");
	return env->CallNonvirtualIntMethod(self, object, env->GetMethodID(object, "hashCode", "()I"));
}
