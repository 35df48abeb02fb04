package dexwright.runtime.b0000000000000000;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Keeps empty chunks in stock, so that a thread's ring can grow without a lock or an allocation on that thread. */
final class Spares extends RuntimeThread {
    /** A megabyte. */
    private static final int STOCK = 64;
    /** Each try on a full heap takes a whole collection. */
    private static final long BACK_OFF_MILLIS = 1000;

    private final ThreadLog.Chunk[] stock = new ThreadLog.Chunk[STOCK];
    private final AtomicInteger taken = new AtomicInteger();
    private volatile int made;

    /** This is a thread of its own, since the one that writes may be held up by the disk. */
    Spares() {
        super("spares");
        setDaemon(true);
    }

    /** Returns null if the stock has run out. Unparking this thread has it filled up again. */
    ThreadLog.Chunk take() {
        for (int next = taken.get(); next != made; next = taken.get()) {
            ThreadLog.Chunk chunk = stock[next & STOCK - 1];
            if (taken.compareAndSet(next, next + 1)) {
                return chunk;
            }
        }
        return null;
    }

    @Override
    public void run() {
        for (;;) {
            try {
                for (; made - taken.get() < STOCK; made++) {
                    stock[made & STOCK - 1] = new ThreadLog.Chunk(ThreadLog.CHUNK);
                }
                LockSupport.park();
                interrupted();
            } catch (Throwable fullHeap) {
                await(this, BACK_OFF_MILLIS);
            }
        }
    }
}
