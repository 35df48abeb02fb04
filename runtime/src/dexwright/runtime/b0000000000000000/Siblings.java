package dexwright.runtime.b0000000000000000;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;

/**
 * Lets one process of an app have the others save, through a file in the app's private storage. Each process locks a
 * slot of the file, which the kernel frees when it dies. Only the runtime's own threads should call this.
 */
final class Siblings {
    /**
     * The longs of a slot: when a save was last asked for and when the last such save began, by System.nanoTime, which
     * all processes share; and the Unix time in milliseconds before which the process has no recording.
     */
    private static final int ASKED = 0, SAVED = 8, SINCE = 16, SLOT = 24;
    /** Android freezes idle processes, which then never answer. */
    private static final long PATIENCE_MILLIS = 3000;
    private static final long POLL_MILLIS = 10;

    private static File file;
    private static RandomAccessFile slots;
    private static FileLock own;

    private Siblings() {}

    /** Reports whether another process waits for this one to save. */
    static synchronized boolean isAsked() throws IOException {
        return join() && read(own.position() + ASKED) > read(own.position() + SAVED);
    }

    /** Says that all is saved that was recorded before the time. */
    static synchronized void answer(long time) throws IOException {
        write(own.position() + SAVED, time);
    }

    /** Takes a slot if this process has none, and reports whether it has one now. */
    private static boolean join() {
        try {
            if (own == null || !file.exists()) {
                takeSlot();
            }
        } catch (IOException noStorage) {
            // Then the process cannot save either, and says so itself.
        }
        return own != null;
    }

    private static void takeSlot() throws IOException {
        own = null;
        if (slots != null) {
            slots.close();
        }
        file = Storage.privateFile("dexwright-processes");
        if (file == null) {
            return;
        }
        slots = new RandomAccessFile(file, "rw");
        FileLock lock = null;
        for (long slot = 0; lock == null; slot += SLOT) {
            lock = tryLock(slot);
        }
        // The slot may hold times from before the device restarted.
        write(lock.position() + SINCE, Platform.beforeFirstFile());
        write(lock.position() + SAVED, 0);
        write(lock.position() + ASKED, 0);
        own = lock;
    }

    /**
     * Returns once the app's other processes have saved all that they had recorded. The result is a Unix time in
     * milliseconds before which none of those that answered has a recording.
     */
    static long awaitSaves() {
        long asked = System.nanoTime(), deadline = RuntimeThread.nowMillis() + PATIENCE_MILLIS;
        long[] since = {Long.MAX_VALUE};
        try {
            while (!ask(asked, since)) {
                if (RuntimeThread.nowMillis() > deadline) {
                    throw new IOException("no answer");
                }
                RuntimeThread.await(Thread.currentThread(), POLL_MILLIS);
            }
        } catch (IOException failure) {
            Platform.complain("another process of the app may not have saved: ", failure);
        }
        return since[0];
    }

    /** Asks each process that has not saved since the time, and reports whether all have. Lowers since to theirs. */
    private static synchronized boolean ask(long time, long[] since) throws IOException {
        boolean all = true;
        for (long slot = 0, end = join() ? slots.length() : 0; slot + SLOT <= end; slot += SLOT) {
            FileLock vacant = tryLock(slot);
            if (vacant != null) {
                vacant.release();
            } else if (slot != own.position()) {
                long saved = read(slot + SAVED);
                if (saved < time || saved > System.nanoTime()) {
                    write(slot + ASKED, time);
                    all = false;
                } else {
                    since[0] = Math.min(since[0], read(slot + SINCE));
                }
            }
        }
        return all;
    }

    /** Returns null if the slot is taken. */
    private static FileLock tryLock(long slot) throws IOException {
        try {
            return slots.getChannel().tryLock(slot, SLOT, false);
        } catch (OverlappingFileLockException byThisProcess) {
            return null;
        }
    }

    // RandomAccessFile's own methods take a long a byte at a time, and another process could see half of one.

    private static long read(long offset) throws IOException {
        byte[] bytes = new byte[8];
        slots.seek(offset);
        slots.readFully(bytes);
        return ByteBuffer.wrap(bytes).getLong();
    }

    private static void write(long offset, long value) throws IOException {
        slots.seek(offset);
        slots.write(ByteBuffer.allocate(8).putLong(value).array(), 0, 8);
    }
}
