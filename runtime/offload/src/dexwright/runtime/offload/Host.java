package dexwright.runtime.offload;

import java.lang.reflect.Method;

/** What differs between a phone and a bare runtime, which has none of Android's framework. */
final class Host {
    private static final Class<?> LOOPER = find("android.os.Looper"), STRICT_MODE = find("android.os.StrictMode");

    private Host() {}

    private static Class<?> find(String name) {
        try {
            return Class.forName(name, false, null);
        } catch (ClassNotFoundException bareRuntime) {
            return null;
        }
    }

    static boolean isMainThread() {
        try {
            Object looper = LOOPER == null ? null : LOOPER.getMethod("getMainLooper").invoke(null);
            if (looper != null) {
                return LOOPER.getMethod("getThread").invoke(looper) == Thread.currentThread();
            }
            return android.system.Os.gettid() == android.system.Os.getpid();
        } catch (Exception | LinkageError unknown) {
            return Thread.currentThread().getName().equals("main");
        }
    }

    /** Keeps the app's StrictMode from taking our reading of a file for its own. Returns what to give {@link #restore}. */
    static Object allowReads() {
        try {
            return STRICT_MODE == null ? null : STRICT_MODE.getMethod("allowThreadDiskWrites").invoke(null);
        } catch (Exception | LinkageError unavailable) {
            return null;
        }
    }

    static void restore(Object policy) {
        try {
            if (policy != null) {
                Method set = STRICT_MODE.getMethod("setThreadPolicy", policy.getClass());
                set.invoke(null, policy);
            }
        } catch (Exception | LinkageError unavailable) {
            // It was there a moment ago.
        }
    }
}
