package dexwright.runtime.b0000000000000000;

import android.system.Os;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.concurrent.locks.LockSupport;

/** Takes the events from the threads' logs, and writes them until the size limit is reached. */
final class TraceRecording extends Recording {
    private static final int EVENTS = 0, THREAD = 1, ANCHOR = 2, DROPPED = 3, EVENTS_AFTER_PAUSE = 4;
    private static final long ANCHOR_NANOS = 400000000;
    /** More than a ring has, yet a bound, so that a thread that never pauses lets the others have their turn. */
    private static final int CHUNKS_A_TURN = 200;

    private static volatile Thread drainer;
    static volatile Spares spares;

    private final int pid = Os.getpid();
    private long room = (long) Build.traceMegabytes() << 20;
    /** Events dropped here or by threads that have ended; all drops before this file; those that it knows of. */
    private long discarded, droppedBefore, droppedWritten;
    private long anchoredAt;
    private boolean hasEvents, unanchored;
    private Method bootClock;

    TraceRecording() {
        wake(); // which initialises LockSupport while there is stack to spare
        if (spares == null) {
            Spares made = new Spares();
            made.start();
            spares = made;
        }
        Thread thread = new RuntimeThread("trace") {
            @Override
            public void run() {
                for (;;) {
                    LockSupport.park();
                    interrupted();
                    flush();
                }
            }
        };
        thread.setDaemon(true);
        thread.start();
        drainer = thread;
    }

    static void wake() {
        LockSupport.unpark(drainer);
    }

    @Override
    void write() throws IOException {
        boolean written = false;
        try {
            if (!file.isUsable()) {
                begin();
            }
            writeStatus(drainAll(true));
            written = true;
        } finally {
            if (!written) {
                drainAll(false);
            }
        }
    }

    /**
     * Returns the number of events dropped since the process began. Without a file to keep them in, a thread's events
     * wait for one only while it lives and they are few.
     */
    private long drainAll(boolean keep) throws IOException {
        long dropped = Tracer.lost;
        boolean anyFinished = false;
        for (ThreadLog log : Tracer.logs()) {
            boolean ended = !log.thread.isAlive();
            if (keep || ended || log.reading.sealed) {
                drain(log, keep);
            }
            if (ended) {
                log.finished = anyFinished = true;
                discarded += log.dropped;
                log.dropped = 0;
            }
            dropped += log.dropped;
        }
        if (anyFinished) {
            Tracer.forgetFinished();
        }
        return dropped + discarded;
    }

    /** The drainer runs too often for this, and leaves it to the regular saves. */
    private void writeStatus(long dropped) throws IOException {
        if (Thread.currentThread() == drainer) {
            return;
        }
        if (dropped - droppedBefore != droppedWritten) {
            file.putNumber(DROPPED);
            file.putNumber(dropped - droppedBefore);
            file.endFrame();
            droppedWritten = dropped - droppedBefore;
        }
        // The clocks drift apart whenever the device sleeps.
        if (unanchored && System.nanoTime() - anchoredAt > ANCHOR_NANOS) {
            writeAnchor();
        }
    }

    /** Events cannot be written again, so a file that has any is left as it is. */
    private void begin() throws IOException {
        if (hasEvents) {
            restart();
            file.finish(true);
        }
        forgetThreads();
        droppedWritten = 0;
        file.begin();
        file.putNumber(pid);
        file.commit();
        writeAnchor();
    }

    @Override
    void restart() {
        droppedBefore += droppedWritten;
        droppedWritten = 0;
        hasEvents = false;
    }

    private static void forgetThreads() {
        for (ThreadLog log : Tracer.logs()) {
            log.announced = null;
            log.continuous = false;
        }
    }

    private void drain(ThreadLog log, boolean keep) throws IOException {
        for (int turn = 0; turn < CHUNKS_A_TURN; turn++) {
            ThreadLog.Chunk chunk = log.reading;
            boolean sealed = chunk.sealed;
            int head = chunk.head;
            if (head > log.taken && keep && 2L * (head - log.taken) <= room) {
                writeEvents(log, chunk, head);
            } else if (head > log.taken) {
                discarded += countEvents(chunk.data, log.taken, head);
                log.continuous = false;
                room = keep ? 0 : room;
            }
            log.taken = head;
            if (!sealed) {
                return;
            }
            log.reading = chunk.next;
            log.taken = chunk.head = 0;
            chunk.paused = false;
            chunk.sealed = false;
        }
    }

    private void writeEvents(ThreadLog log, ThreadLog.Chunk chunk, int head) throws IOException {
        long before = file.size();
        String name = log.thread.getName();
        if (!name.equals(log.announced)) {
            file.putNumber(THREAD);
            file.putNumber(log.index);
            file.putNumber(log.tid);
            file.putText(name);
            file.endFrame();
            log.announced = name;
        }
        for (int start = log.taken, end; start < head; start = end) {
            end = chunk.paused ? nextPause(chunk.data, after(chunk.data, start), head) : head;
            writeFrame(log, chunk, start, end);
            log.continuous = hasEvents = unanchored = true;
        }
        room -= file.size() - before;
    }

    /** Writes events of which only the first may follow a pause. */
    private void writeFrame(ThreadLog log, ThreadLog.Chunk chunk, int start, int end) throws IOException {
        char[] data = chunk.data;
        long pause = gap(data, start) >>> ThreadLog.GAP_BITS;
        file.putNumber(log.continuous && pause != 0 ? EVENTS_AFTER_PAUSE : EVENTS);
        file.putNumber(log.index);
        file.putNumber(log.continuous ? pause : chunk.base + sumGaps(data, start) + (pause << ThreadLog.GAP_BITS));
        if (pause != 0) {
            file.putChars(data, start, start + 3);
            file.putChar(data[start + 3] & ThreadLog.SHORT_GAP);
        }
        file.putChars(data, pause != 0 ? after(data, start) : start, end);
        file.endFrame();
    }

    /** Returns where the next event starts. */
    private static int after(char[] data, int event) {
        int at = event + 2;
        while (data[at] > ThreadLog.SHORT_GAP) {
            at++;
        }
        return at + 1;
    }

    private static long gap(char[] data, int event) {
        long gap = 0;
        for (int at = after(data, event) - 1; at >= event + 2; at--) {
            gap = gap << 15 | data[at] & ThreadLog.SHORT_GAP;
        }
        return gap;
    }

    private static int nextPause(char[] data, int at, int end) {
        while (at < end && gap(data, at) >>> ThreadLog.GAP_BITS == 0) {
            at = after(data, at);
        }
        return at;
    }

    private static int countEvents(char[] data, int at, int end) {
        int count = 0;
        for (; at < end; at = after(data, at)) {
            count++;
        }
        return count;
    }

    private static long sumGaps(char[] data, int end) {
        long sum = 0;
        for (int at = 0; at < end; at = after(data, at)) {
            sum += gap(data, at);
        }
        return sum;
    }

    /** Takes the tightest of a few tries, since the thread may be preempted between two clocks. */
    private void writeAnchor() throws IOException {
        long best = Long.MAX_VALUE, boot = 0, wall = 0;
        for (int tries = 0; tries < 3; tries++) {
            long before = System.nanoTime();
            long bootNow = bootNanos(tries == 0 && anchoredAt == 0), wallNow = System.currentTimeMillis();
            long span = System.nanoTime() - before;
            if (span < best) {
                best = span;
                anchoredAt = before + span / 2;
                boot = bootNow;
                wall = wallNow;
            }
        }
        file.putNumber(ANCHOR);
        file.putNumber(anchoredAt);
        file.putNumber(boot);
        file.putNumber(wall * 1000000);
        file.endFrame();
        unanchored = false;
    }

    /** Returns 0 on a runtime without Android's framework. */
    private long bootNanos(boolean first) {
        try {
            if (first) {
                bootClock = Class.forName("android.os.SystemClock", true, null).getMethod("elapsedRealtimeNanos");
            }
            return bootClock == null ? 0 : (Long) bootClock.invoke(null);
        } catch (ReflectiveOperationException bareRuntime) {
            return 0;
        }
    }
}
