// Owners of JNI resources, of the kind that most C++ projects have.
#pragma once
#include "system.h"

template <typename T> class Local {
public:
	Local(JNIEnv *env, T ref) : env_(env), ref_(ref) {}
	Local(Local &&other) : env_(other.env_), ref_(other.release()) {}
	~Local() { if (ref_ != nullptr) env_->DeleteLocalRef(ref_); }
	T get() const { return ref_; }
	T release() { T ref = ref_; ref_ = nullptr; return ref; }

private:
	JNIEnv *env_;
	T ref_;
};

class Chars {
public:
	Chars(JNIEnv *env, jstring text) : env_(env), text_(text), chars_(env->GetStringUTFChars(text, nullptr)) {}
	~Chars() { if (chars_ != nullptr) env_->ReleaseStringUTFChars(text_, chars_); }
	const char *get() const { return chars_; }

private:
	JNIEnv *env_;
	jstring text_;
	const char *chars_;
};

class Monitor {
public:
	Monitor(JNIEnv *env, jobject object) : object_(object), env_(env) { env_->MonitorEnter(object_); }
	~Monitor() { env_->MonitorExit(object_); }

private:
	jobject object_;
	JNIEnv *env_;
};

// Attached gives any thread a JNIEnv.
class Attached {
public:
	explicit Attached(JavaVM *vm) : vm_(vm) {
		if (vm->GetEnv(reinterpret_cast<void **>(&env_), JNI_VERSION_1_6) == JNI_EDETACHED) {
			ours_ = vm->AttachCurrentThread(&env_, nullptr) == JNI_OK;
		}
	}
	~Attached() { if (ours_) vm_->DetachCurrentThread(); }
	JNIEnv *operator->() const { return env_; }

private:
	bool ours_ = false;
	JavaVM *vm_;
	JNIEnv *env_ = nullptr;
};
