package dexwright.runtime.b0000000000000000;

import android.system.Os;
import java.util.concurrent.locks.LockSupport;

/**
 * One thread's events, in a ring of chunks. The thread fills a chunk and seals it; the recording follows behind, and
 * opens each again when it has taken its events. Neither takes a lock, and the ring grows by chunks from {@link Spares}.
 */
public final class ThreadLog {
    static final int SHORT_GAP = 0x7fff;
    /** A gap with more bits than this is a pause. In the file, a frame's head has the others. */
    static final int GAP_BITS = 30;
    /** An id, and a gap of up to 60 bits. */
    private static final int LONGEST_EVENT = 6;
    /** Most threads do little. A full chunk fits in a frame of the file. */
    static final int FIRST_CHUNK = 256, CHUNK = 8000;
    private static final int FIRST_CHUNKS = 2, MOST_CHUNKS = 128;
    private static final long PATIENCE_NANOS = 5000000000L;

    static final class Chunk {
        final char[] data;
        final int lastStart;
        volatile int head;
        volatile boolean sealed;
        Chunk next = this;
        /** The time from which the first event counts. */
        long base;
        /** Says that one of the events follows a pause. */
        boolean paused;

        Chunk(int size) {
            data = new char[size];
            lastStart = size - LONGEST_EVENT;
        }
    }

    final Thread thread;
    final int index, hash;
    final int tid = Os.gettid();

    // These belong to the thread.
    Chunk chunk = new Chunk(FIRST_CHUNK);
    long time = System.nanoTime();
    /** There are two from the start, so that the ring works without spares. */
    private int chunks = FIRST_CHUNKS;
    volatile long dropped;
    /** Says that the ring is full. */
    private boolean starved;
    /** Says that a chunk has been filled before. */
    private boolean wasFull;

    // These belong to the recording.
    Chunk reading = chunk;
    int taken;
    /** The name under which the current file knows the thread, or null. */
    String announced;
    /** Says that the current file has the event before the next one. */
    boolean continuous;
    boolean finished;

    /** Without a thread, the log drops every event. */
    ThreadLog(Thread thread, int index) {
        this.thread = thread;
        this.index = index;
        hash = System.identityHashCode(thread);
        chunk.next = new Chunk(FIRST_CHUNK);
        chunk.next.next = chunk;
        chunk.base = time;
        chunk.head = thread == null ? FIRST_CHUNK : 0;
    }

    /** Moves to an empty chunk. If there is none it waits for the disk or for a spare, and in the end gives up. */
    boolean advance() {
        if (thread == null) {
            return false;
        }
        Chunk full = chunk;
        // With its small chunks alone, a busy thread would wake the recording all the time.
        if (full.next.sealed || chunks == FIRST_CHUNKS && wasFull) {
            grow();
        }
        wasFull = true;
        if (full.next.sealed && !starved) {
            starved = true;
            // Parking would use up a permit that the app has given this thread, and sleeping would take its interrupt.
            for (long start = System.nanoTime(); full.next.sealed && System.nanoTime() - start < PATIENCE_NANOS; Thread.yield()) {
                TraceRecording.wake();
                grow();
            }
        }
        if (full.next.sealed) {
            return false;
        }
        starved = false;
        chunk = full.next;
        chunk.base = time;
        full.sealed = true;
        Tracer.busiest = this;
        TraceRecording.wake();
        return true;
    }

    /** Puts a spare after the current chunk, if there is one and the ring may grow. */
    private void grow() {
        Spares spares = TraceRecording.spares;
        if (chunks < MOST_CHUNKS && spares != null) {
            Chunk added = spares.take();
            if (added != null) {
                added.next = chunk.next;
                chunk.next = added;
                chunks++;
                LockSupport.unpark(spares);
            }
        }
    }
}
