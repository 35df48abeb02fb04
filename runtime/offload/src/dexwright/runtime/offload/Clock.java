package dexwright.runtime.offload;

import java.io.RandomAccessFile;
import java.lang.reflect.Method;

/** Every reading of time that a decision rests on. The tests put their own in its place. */
final class Clock {
    private static final Method THREAD_CPU = threadCpu();
    private static volatile boolean frequencyIsHidden;

    private Clock() {}

    private static Method threadCpu() {
        for (String name : new String[] {"android.os.Debug", "dalvik.system.VMDebug"}) {
            try {
                Method method = Class.forName(name).getMethod("threadCpuTimeNanos");
                if ((Long) method.invoke(null) >= 0) {
                    return method;
                }
            } catch (Exception | LinkageError missing) {
                // The next may do.
            }
        }
        return null;
    }

    static double seconds() {
        return System.nanoTime() / 1e9;
    }

    static long unixMillis() {
        return System.currentTimeMillis();
    }

    /** Returns this thread's CPU time. Where that is not to be had, the thread counts as always busy. */
    static double cpuSeconds() {
        try {
            return THREAD_CPU == null ? seconds() : (Long) THREAD_CPU.invoke(null) / 1e9;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Returns the frequency of the core that this thread is on, or 0. */
    static double megahertz() {
        try {
            if (!frequencyIsHidden) {
                // The core is field 39, and the thread's name, which may hold anything, is field 2.
                String stat = firstLine("/proc/self/task/" + android.system.Os.gettid() + "/stat");
                String core = stat.substring(stat.lastIndexOf(')') + 2).split(" ")[39 - 3];
                return Long.parseLong(firstLine("/sys/devices/system/cpu/cpu" + core + "/cpufreq/scaling_cur_freq").trim()) / 1e3;
            }
        } catch (Exception | LinkageError unreadable) {
            frequencyIsHidden = true;
        }
        return 0;
    }

    private static String firstLine(String path) throws java.io.IOException {
        RandomAccessFile file = new RandomAccessFile(path, "r");
        try {
            byte[] bytes = new byte[1024];
            return new String(bytes, 0, file.read(bytes), "US-ASCII");
        } finally {
            file.close();
        }
    }
}
