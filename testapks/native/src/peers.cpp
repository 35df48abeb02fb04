// C++ objects that outlive a call: globals, singletons, and peers whose address Java keeps in a long.
#include "scoped.h"

namespace {
struct Runtime {
	jint generation;
	JavaVM *vm;
	jfieldID peer;
	static NOINLINE Runtime &get() {
		static Runtime *instance = new Runtime();
		return *instance;
	}
};

// A Method is named by a static constructor, and looked up at its first use.
class Method {
public:
	NOINLINE Method(const char *type, const char *name, const char *signature) : type_(type), name_(name), signature_(signature) {
		__android_log_print(2, "fix", "%s", name);
	}
	NOINLINE jmethodID id(JNIEnv *env) {
		if (id_ == nullptr) id_ = env->GetMethodID(env->FindClass(type_), name_, signature_);
		return id_;
	}

private:
	const char *type_, *name_, *signature_;
	jmethodID id_ = nullptr;
};

Method flushMethod("java/io/Flushable", "flush", "()V");
Method closeMethod("java/io/Closeable", "close", "()V");

// Static constructors link the modules into a list, which JNI_OnLoad walks.
struct Module {
	NOINLINE explicit Module(void (*load)(JNIEnv *)) : load(load), next(first) { first = this; }
	void (*load)(JNIEnv *);
	Module *next;
	static Module *first;
};
Module *Module::first;

class Sink {
public:
	virtual ~Sink() {}
	virtual void progress(jint percent) = 0;
};

class Named {
public:
	virtual const char *name() { return "player"; }
	jint serial = 7;
};

// Sink is the second base, so its methods are reached through thunks.
class JavaSink : public Named, public Sink {
public:
	JavaSink(JNIEnv *env, jobject target) : target_(env->NewGlobalRef(target)) {
		env->GetJavaVM(&vm_);
		Local<jclass> type(env, env->FindClass("fix/Progress"));
		progress_ = env->GetMethodID(type.get(), "progress", "(I)V");
	}
	~JavaSink() override { Attached(vm_)->DeleteGlobalRef(target_); }
	void progress(jint percent) override {
		Attached env(vm_);
		env->CallVoidMethod(target_, progress_, percent);
	}

private:
	JavaVM *vm_;
	jobject target_;
	jmethodID progress_;
};

class Player {
public:
	explicit Player(Sink *sink) : sink_(sink) {}
	~Player() { delete sink_; }
	NOINLINE void play() { sink_->progress(++position_); }
	void start() { pthread_create(&thread_, nullptr, loop, this); }

private:
	static void *loop(void *self) {
		while (usleep(1000) == 0) static_cast<Player *>(self)->play();
		return nullptr;
	}
	jint position_ = 0;
	pthread_t thread_;
	Sink *sink_;
};

class Encoder {
public:
	explicit Encoder(JNIEnv *env) : env_(env) {}
	virtual ~Encoder() { env_->ExceptionClear(); }
	virtual jbyteArray encode(jint n) {
		jbyteArray out = env_->NewByteArray(n);
		env_->SetByteArrayRegion(out, 0, sizeof header_, header_);
		return out;
	}

private:
	jbyte header_[12] = {};
	JNIEnv *env_;
};

// It has a table of virtual methods where Encoder has JNIEnv.
struct Meter {
	struct Scale {
		virtual void a() {}
		virtual void b() {}
		virtual void c() {}
		virtual void d() {}
		virtual jint read() { return getpid(); }
	};
	virtual ~Meter() {}
	jbyte label[12] = {};
	Scale *scale = new Scale;
};
}

// native static Lfix/Player;->create(Lfix/Progress;)J
// jni: NewGlobalRef GetJavaVM FindClass GetMethodID DeleteLocalRef
NATIVE jlong Java_fix_Player_create(JNIEnv *env, jclass, jobject target) {
	return reinterpret_cast<jlong>(new Player(new JavaSink(env, target)));
}

// native static Lfix/Player;->play(J)V
// jni: GetEnv AttachCurrentThread DetachCurrentThread CallVoidMethodV
// uses: CallVoidMethodV Lfix/Progress;->progress(I)V
NATIVE void Java_fix_Player_play(JNIEnv *, jclass, jlong handle) { reinterpret_cast<Player *>(handle)->play(); }

// native static Lfix/Player;->start(IJ)V
// jni: GetEnv AttachCurrentThread DetachCurrentThread CallVoidMethodV
NATIVE void Java_fix_Player_start(JNIEnv *, jclass, jint, jlong handle) { reinterpret_cast<Player *>(handle)->start(); }

// native static Lfix/Player;->destroy(J)V
// jni: GetEnv AttachCurrentThread DetachCurrentThread DeleteGlobalRef
NATIVE void Java_fix_Player_destroy(JNIEnv *, jclass, jlong handle) { delete reinterpret_cast<Player *>(handle); }

// native static Lfix/Meter;->create()J
// jni: none
NATIVE jlong Java_fix_Meter_create(JNIEnv *, jclass) { return reinterpret_cast<jlong>(new Meter); }

// native static Lfix/Meter;->read(J)I
// jni: none
// imports: getpid
NATIVE jint Java_fix_Meter_read(JNIEnv *, jclass, jlong handle) { return reinterpret_cast<Meter *>(handle)->scale->read(); }

static Encoder *encoderOf(JNIEnv *env, jobject self) { return reinterpret_cast<Encoder *>(env->GetLongField(self, Runtime::get().peer)); }

// native Lfix/Encoder;->setUp()V
// jni: SetLongField
// uses: SetLongField Lfix/Encoder;->peer:J
static void encoderSetUp(JNIEnv *env, jobject self) {
	jfieldID peer = Runtime::get().peer;
	env->SetLongField(self, peer, reinterpret_cast<jlong>(new Encoder(env)));
}

// native Lfix/Encoder;->encode(I)[B
// jni: GetLongField NewByteArray SetByteArrayRegion
// uses: GetLongField Lfix/Encoder;->peer:J
static jbyteArray encoderEncode(JNIEnv *env, jobject self, jint n) { return encoderOf(env, self)->encode(n); }

// native Lfix/Encoder;->release()V
// jni: GetLongField ExceptionClear SetLongField
static void encoderRelease(JNIEnv *env, jobject self) {
	delete encoderOf(env, self);
	env->SetLongField(self, Runtime::get().peer, 0);
}

static Module encoderModule([](JNIEnv *env) {
	const JNINativeMethod methods[] = {
		{"setUp", "()V", reinterpret_cast<void *>(encoderSetUp)},
		{"encode", "(I)[B", reinterpret_cast<void *>(encoderEncode)},
		{"release", "()V", reinterpret_cast<void *>(encoderRelease)},
	};
	Local<jclass> type(env, env->FindClass("fix/Encoder"));
	Runtime::get().peer = env->GetFieldID(type.get(), "peer", "J");
	env->RegisterNatives(type.get(), methods, COUNT(methods));
});

// native static Lfix/Files;->flush(Ljava/io/Flushable;)V
// jni: FindClass GetMethodID CallVoidMethodV
// uses: FindClass Ljava/io/Flushable;
// uses: GetMethodID Ljava/io/Flushable;->flush()V
// uses: CallVoidMethodV Ljava/io/Flushable;->flush()V
static void filesFlush(JNIEnv *env, jclass, jobject file) { env->CallVoidMethod(file, flushMethod.id(env)); }

// native static Lfix/Files;->close(Ljava/io/Closeable;)V
// jni: FindClass GetMethodID CallVoidMethodV
// uses: FindClass Ljava/io/Closeable;
// uses: GetMethodID Ljava/io/Closeable;->close()V
// uses: CallVoidMethodV Ljava/io/Closeable;->close()V
static void filesClose(JNIEnv *env, jclass, jobject file) { env->CallVoidMethod(file, closeMethod.id(env)); }

static Module filesModule([](JNIEnv *env) {
	static const JNINativeMethod methods[] = {
		{"flush", "(Ljava/io/Flushable;)V", reinterpret_cast<void *>(filesFlush)},
		{"close", "(Ljava/io/Closeable;)V", reinterpret_cast<void *>(filesClose)},
	};
	env->RegisterNatives(env->FindClass("fix/Files"), methods, COUNT(methods));
});

// native static Lfix/Peers;->fromSingleton()[C
// jni: GetEnv AttachCurrentThread DetachCurrentThread NewCharArray
NATIVE jcharArray Java_fix_Peers_fromSingleton(JNIEnv *, jclass) { return Attached(Runtime::get().vm)->NewCharArray(8); }

// A static constructor runs before JNI_OnLoad, so it asks the system for the VM.
static struct Clock {
	Clock() {
		JavaVM *vm;
		jsize count;
		JNIEnv *env;
		if (JNI_GetCreatedJavaVMs(&vm, 1, &count) != JNI_OK || count == 0) return;
		if (vm->GetEnv(reinterpret_cast<void **>(&env), JNI_VERSION_1_6) != JNI_OK) return;
		type = static_cast<jclass>(env->NewGlobalRef(env->FindClass("android/os/SystemClock")));
		uptime = env->GetStaticMethodID(type, "uptimeMillis", "()J");
	}
	jclass type;
	jmethodID uptime;
} systemClock;

// native static Lfix/Peers;->uptime()J
// jni: CallStaticLongMethodV
// uses: CallStaticLongMethodV Landroid/os/SystemClock;->uptimeMillis()J
NATIVE jlong Java_fix_Peers_uptime(JNIEnv *env, jclass) { return env->CallStaticLongMethod(systemClock.type, systemClock.uptime); }

static thread_local JNIEnv *currentEnv;

static NOINLINE jshortArray makeShorts(jint n) { return currentEnv->NewShortArray(n); }

// native static Lfix/Peers;->throughThreadLocal(I)[S
// jni: NewShortArray
NATIVE jshortArray Java_fix_Peers_throughThreadLocal(JNIEnv *env, jclass, jint n) {
	currentEnv = env;
	return makeShorts(n);
}

NATIVE jint JNI_OnLoad(JavaVM *vm, void *) {
	JNIEnv *env = nullptr;
	if (vm->GetEnv(reinterpret_cast<void **>(&env), JNI_VERSION_1_6) != JNI_OK) return JNI_ERR;
	Runtime::get().vm = vm;
	for (Module *module = Module::first; module != nullptr; module = module->next) module->load(env);
	return env->ExceptionCheck() ? JNI_ERR : JNI_VERSION_1_6;
}

extern "C" void sync() noexcept;

struct Leftover {
	NOINLINE ~Leftover() { sync(); }
};

// Only the C++ runtime calls the destructor of what is thrown.
// native static Lfix/Thrown;->discard()V
// imports: __cxa_allocate_exception __cxa_throw sync
NATIVE void Java_fix_Thrown_discard(JNIEnv *, jclass) { throw Leftover(); }
