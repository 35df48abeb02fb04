package dexwright.runtime.b0000000000000000;

/**
 * A thread of the runtime's own, or of the offloading runtime's. It lives in the root group, where an app that counts its
 * threads does not look.
 */
public abstract class RuntimeThread extends Thread {
    static final String PREFIX = "dexwright-";

    protected RuntimeThread(String job) {
        super(rootGroup(), PREFIX.concat(job));
        setDaemon(false);
        setPriority(NORM_PRIORITY);
    }

    private static ThreadGroup rootGroup() {
        ThreadGroup group = currentThread().getThreadGroup();
        while (group != null && group.getParent() != null) {
            group = group.getParent();
        }
        return group;
    }

    /** Returns the live threads, followed by at least one null. */
    static Thread[] liveThreads() {
        for (int room = 32; ; room *= 4) {
            Thread[] threads = new Thread[room];
            if (rootGroup().enumerate(threads) < room) {
                return threads;
            }
        }
    }

    static long nowMillis() {
        return System.nanoTime() / 1000000;
    }

    /** Waits for a thread to end, or the time to pass. Returns whether it swallowed an interrupt. */
    protected static boolean await(Thread thread, long millis) {
        boolean interrupted = false;
        long deadline = nowMillis() + millis;
        for (long left = millis; left > 0 && thread.isAlive(); left = deadline - nowMillis()) {
            try {
                thread.join(left);
            } catch (InterruptedException e) {
                interrupted = true;
            } catch (OutOfMemoryError noRoomForTheException) {
                interrupted = true;
            }
        }
        return interrupted;
    }

    /** Returns a thread that keeps the process alive, or null. */
    protected final Thread appThread() {
        final int triesOnAFullHeap = 50;
        for (int tries = 0; tries < triesOnAFullHeap; tries++) {
            try {
                // One look can miss a thread whose parent starts it and ends meanwhile.
                Thread found = firstAppThread();
                return found != null ? found : firstAppThread();
            } catch (OutOfMemoryError e) {
                await(this, 10);
            }
        }
        return null;
    }

    private static Thread firstAppThread() {
        for (Thread thread : liveThreads()) {
            if (thread != null && !thread.isDaemon() && thread.isAlive() && !waitsForUs(thread.getName())) {
                return thread;
            }
        }
        return null;
    }

    private static boolean waitsForUs(String name) {
        return name.startsWith(PREFIX) || name.equals("Shutdown thread") || name.equals("DestroyJavaVM");
    }
}
