// A NativeActivity, which has no native method. The system gives it the VM and the JNIEnv in a struct.
#include "system.h"

typedef struct Activity Activity;
typedef struct {
	void (*onStart)(Activity *);
	void *others[14];
	void (*onLowMemory)(Activity *);
} Callbacks;
struct Activity {
	Callbacks *callbacks;
	JavaVM *vm;
	JNIEnv *env;
	jobject object;
};

// The glue's struct. Its looper calls the two functions, by way of the system.
typedef struct App {
	void *userData;
	void (*onAppCmd)(struct App *, int);
	int (*onInputEvent)(struct App *, void *);
	Activity *activity;
} App;
int ALooper_pollOnce(int, int *, int *, void **);

static void started(Activity *activity) {
	JNIEnv *env = activity->env;
	jclass type = (*env)->GetObjectClass(env, activity->object);
	(*env)->CallVoidMethod(env, activity->object, (*env)->GetMethodID(env, type, "reportFullyDrawn", "()V"));
}

static NOINLINE JNIEnv *attach(Activity *activity) {
	JNIEnv *env;
	(*activity->vm)->AttachCurrentThread(activity->vm, &env, NULL);
	return env;
}

static void low_on_memory(Activity *activity) { (*activity->env)->PopLocalFrame(activity->env, NULL); }

static NOINLINE void listen_for_memory(Activity *activity) { activity->callbacks->onLowMemory = low_on_memory; }

static int on_input(App *app, void *event) {
	JNIEnv *env = attach(app->activity);
	return (*env)->ExceptionCheck(env);
}

// As an android_main that is not exported: only the glue's thread leads here.
static void *app_thread(void *argument) {
	App *app = argument;
	app->onInputEvent = on_input;
	while (ALooper_pollOnce(-1, NULL, NULL, NULL) >= 0) {}
	(*app->activity->vm)->DetachCurrentThread(app->activity->vm);
	return NULL;
}

NATIVE void ANativeActivity_onCreate(Activity *activity, void *state, size_t size) {
	activity->callbacks->onStart = started;
	listen_for_memory(activity);
	(*activity->env)->EnsureLocalCapacity(activity->env, 32);
	App *app = calloc(1, sizeof *app);
	app->activity = activity;
	pthread_t thread;
	pthread_create(&thread, NULL, app_thread, app);
}

typedef struct { int frame; App *app; } Engine;

static void on_command(App *app, int command) {
	Engine *engine = app->userData;
	JavaVM *vm = engine->app->activity->vm;
	JNIEnv *env;
	(*vm)->AttachCurrentThreadAsDaemon(vm, &env, NULL);
	(*env)->FindClass(env, "android/view/View");
}

NATIVE void android_main(App *app) {
	Engine engine = {0};
	app->userData = &engine;
	app->onAppCmd = on_command;
	engine.app = app;
	while (ALooper_pollOnce(-1, NULL, NULL, NULL) >= 0) engine.frame++;
	JNIEnv *env = attach(app->activity);
	(*env)->ExceptionDescribe(env);
}
