package dexwright.runtime.b0000000000000000;

/** What the probes of a trace call. They catch whatever it throws. */
public final class Tracer {
    /** The probes count here the calls that failed, as on a full stack. */
    public static int lost;

    /** The log of the thread that last filled a chunk. A busy thread thereby finds its own at once. */
    static ThreadLog busiest;
    /** Every log that may still hold events. The array is replaced, never changed. */
    private static volatile ThreadLog[] logs;
    /** The same by the identity hash of their threads, with linear probing. It is at most half full. */
    private static volatile ThreadLog[] table;
    private static int registered;
    /** The log of all threads in a process that records nothing. */
    private static ThreadLog unread;

    private Tracer() {}

    /** Records a method's first event, and returns the log for its others. */
    public static ThreadLog enter(int id) {
        Thread thread = Thread.currentThread();
        ThreadLog log = busiest;
        if (log == null || log.thread != thread) {
            log = find(thread);
        }
        event(log, id);
        return log;
    }

    /** Needs less stack than enter, except for a new chunk, so a call whose start is recorded rarely loses its end. */
    public static void event(ThreadLog log, int id) {
        long now = System.nanoTime();
        ThreadLog.Chunk chunk = log.chunk;
        int at = chunk.head;
        if (at > chunk.lastStart) {
            if (!log.advance()) {
                log.dropped++;
                return;
            }
            chunk = log.chunk;
            at = 0;
        }
        char[] data = chunk.data;
        data[at] = (char) id;
        data[at + 1] = (char) (id >>> 16);
        long gap = now - log.time;
        for (at += 2; gap > ThreadLog.SHORT_GAP; gap >>>= 15) {
            chunk.paused |= gap >>> ThreadLog.GAP_BITS != 0;
            data[at++] = (char) (gap | 0x8000);
        }
        data[at] = (char) gap;
        log.time = now;
        chunk.head = at + 1;
    }

    private static ThreadLog find(Thread thread) {
        ThreadLog[] slots = table;
        if (slots != null) {
            for (int i = System.identityHashCode(thread); ; i++) {
                ThreadLog log = slots[i & slots.length - 1];
                if (log == null) {
                    break;
                } else if (log.thread == thread) {
                    return log;
                }
            }
        }
        Recorder.start();
        if (!Recorder.dormant) {
            return register(thread);
        }
        if (unread == null) {
            unread = new ThreadLog(null, 0);
        }
        return unread;
    }

    private static synchronized ThreadLog register(Thread thread) {
        ThreadLog[] old = logs();
        for (ThreadLog log : old) {
            if (log.thread == thread) {
                return log; // starting has run a probe
            }
        }
        ThreadLog[] all = new ThreadLog[old.length + 1];
        System.arraycopy(old, 0, all, 0, old.length);
        ThreadLog log = all[old.length] = new ThreadLog(thread, registered++);
        publish(all);
        if (busiest == null) {
            busiest = log;
        }
        return log;
    }

    static ThreadLog[] logs() {
        ThreadLog[] all = logs;
        return all != null ? all : new ThreadLog[0];
    }

    /** Lets go of the logs that are marked as finished, and so of their threads. */
    static synchronized void forgetFinished() {
        ThreadLog[] kept = logs().clone();
        int count = 0;
        for (ThreadLog log : logs()) {
            if (!log.finished) {
                kept[count++] = log;
            } else if (log == busiest) {
                busiest = null;
            }
        }
        ThreadLog[] all = new ThreadLog[count];
        System.arraycopy(kept, 0, all, 0, count);
        publish(all);
    }

    private static void publish(ThreadLog[] all) {
        int size = 16;
        while (size < 2 * all.length) {
            size *= 2;
        }
        ThreadLog[] slots = new ThreadLog[size];
        for (ThreadLog log : all) {
            int i = log.hash;
            while (slots[i & size - 1] != null) {
                i++;
            }
            slots[i & size - 1] = log;
        }
        logs = all;
        table = slots;
    }
}
