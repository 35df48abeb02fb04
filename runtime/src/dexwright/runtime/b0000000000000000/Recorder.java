package dexwright.runtime.b0000000000000000;

/** Starts the recording, and ends it. Instrumented code calls this. */
public final class Recorder {
    private static final long SAVE_PATIENCE_MILLIS = 10000;
    private static final int MOST_FAILURES = 10;
    private static final int SPARE_FRAMES = 256;
    private static final int SPARE_BYTES = 1 << 17;
    private static final long PINNING_PATIENCE_NANOS = 500000000, BACK_OFF_NANOS = 1000000000;

    private static volatile int[][] banks;
    private static int failures;
    private static boolean outOfMemory;
    private static MappedBanks mapped;
    private static volatile String firstLabel;
    private static volatile Recording recording;
    private static boolean starting, hooked, chained, watched;
    /** The first thread to ask for the counters of coverage, while it makes them. */
    private static volatile Thread pinning;
    /** Says that the process must never have a thread of the runtime. */
    static volatile boolean dormant;
    private static volatile OutOfMemoryError noRoom;
    private static long noRoomAt;

    private Recorder() {}

    // Making a thread runs the childValue of the app's InheritableThreadLocals. That code has probes and may take the
    // app's locks, so no lock that a probe needs is held meanwhile.

    /** Returns the counter arrays, the same on every call. Without the memory for them, all are one spare array. */
    static int[][] allocate(int[] sizes) {
        backOff();
        if (banks == null && Build.mode() == Build.COVERAGE) {
            pin(sizes);
        }
        synchronized (Recorder.class) {
            try {
                if (banks == null) {
                    banks = plainBanks(sizes);
                }
            } catch (OutOfMemoryError e) {
                throw remember(e);
            }
            return banks;
        }
    }

    private static void pin(int[] sizes) {
        Thread self = Thread.currentThread(), other;
        synchronized (Recorder.class) {
            other = pinning;
            pinning = other == null ? self : other;
        }
        if (other != null) {
            for (long start = System.nanoTime(); other != self && pinning != null && System.nanoTime() - start < PINNING_PATIENCE_NANOS; ) {
                Thread.yield();
            }
            return;
        }
        try {
            demandRoom(SPARE_FRAMES);
            MappedBanks pinned = inAppZygote() ? null : new MappedBanks(sizes);
            synchronized (Recorder.class) {
                if (banks == null && pinned != null) {
                    banks = pinned.banks;
                    mapped = pinned;
                    pinned.map(firstLabel);
                }
            }
        } catch (Throwable unavailable) {
            // The hits are then saved twice a second.
        }
        pinning = null;
    }

    private static int[][] plainBanks(int[] sizes) {
        int largest = 0;
        for (int size : sizes) {
            largest = size > largest ? size : largest;
        }
        int[][] all = new int[sizes.length][];
        int[] spare = new int[largest];
        try {
            for (int i = 0; i < sizes.length; i++) {
                all[i] = new int[sizes[i]];
            }
        } catch (OutOfMemoryError e) {
            if (Build.retries() && ++failures < MOST_FAILURES) {
                throw e;
            }
            outOfMemory = true;
            for (int i = 0; i < sizes.length; i++) {
                all[i] = spare;
            }
        }
        return all;
    }

    /** Begins to record. The caller catches what this throws; another call then does the steps that are left. */
    static void start() {
        backOff();
        synchronized (Recorder.class) {
            if (starting || hooked || dormant) {
                return;
            }
            starting = true;
        }
        try {
            demandRoom(SPARE_FRAMES);
            if (inAppZygote()) {
                dormant = true;
            } else {
                startThreads();
            }
        } catch (OutOfMemoryError e) {
            throw remember(e);
        } finally {
            synchronized (Recorder.class) {
                starting = false;
            }
        }
    }

    private static void startThreads() {
        if (recording == null) {
            Recording made = newRecording();
            made.file.label = firstLabel;
            recording = made;
        }
        if (!watched) {
            new Watcher(recording).start();
            watched = true;
        }
        if (!chained) {
            CrashHandler.install();
            chained = true;
        }
        try {
            Runtime.getRuntime().addShutdownHook(new ExitHook(recording));
        } catch (IllegalStateException alreadyExiting) {
            new Watcher.Hurried(recording).start();
        }
        hooked = true;
    }

    /** An app's own zygote cannot fork while it has other threads. Its children are isolated, and have no storage. */
    private static boolean inAppZygote() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getClassName().startsWith("com.android.internal.os.AppZygoteInit")) {
                return true;
            }
        }
        return false;
    }

    /** Fails at once if there was no memory a moment ago. Each try takes a whole collection. */
    private static void backOff() {
        OutOfMemoryError last = noRoom;
        if (last != null && System.nanoTime() - noRoomAt < BACK_OFF_NANOS) {
            throw last;
        }
    }

    private static OutOfMemoryError remember(OutOfMemoryError e) {
        noRoomAt = System.nanoTime();
        noRoom = e;
        return e;
    }

    private static Recording newRecording() {
        int[][] counters = outOfMemory ? null : banks;
        switch (Build.mode()) {
            case Build.PATHS:
                return new CountRecording(counters, 0);
            case Build.COVERAGE:
                return new HitRecording(counters, mapped);
            default:
                return new TraceRecording();
        }
    }

    /**
     * Throws if the stack or the heap is nearly full. Starting may initialise classes of the platform, and one whose
     * initialiser fails stays broken for the app too.
     */
    private static int demandRoom(int frames) {
        return frames == 0 ? new byte[SPARE_BYTES].length : demandRoom(frames - 1) + 1;
    }

    /** Writes the counts now, because the process is about to end without notice. */
    public static void save() {
        final Recording current = recording;
        if (current != null) {
            onOwnThread(new Runnable() {
                @Override
                public void run() {
                    current.flush();
                }
            });
        }
    }

    /** Is {@link #save}, once the app's other processes have saved. */
    public static void saveEverywhere() {
        onOwnThread(new Runnable() {
            @Override
            public void run() {
                try {
                    Siblings.awaitSaves();
                } catch (Throwable fullHeap) {
                    // This process must still save.
                }
            }
        });
        save();
    }

    /**
     * Ends the recording, and starts another from nothing under the label, which is a test's name or null. Returns the
     * path of the finished file, or null if there is none or it is not kept.
     */
    public static String split(final String label, final boolean keep) {
        firstLabel = label;
        final Recording current = recording;
        final String[] finished = new String[1];
        if (current != null) {
            onOwnThread(new Runnable() {
                @Override
                public void run() {
                    finished[0] = current.split(label, keep);
                }
            });
        }
        return finished[0];
    }

    /** Reports whether this process wrote the file, and will write no more to it. */
    static boolean hasFinished(String path) {
        Recording current = recording;
        return current != null && current.hasFinished(path);
    }

    /** Waits for the work. StrictMode may forbid the calling thread to touch the disk. */
    private static void onOwnThread(final Runnable work) {
        Thread worker;
        try {
            worker = new RuntimeThread("save") {
                @Override
                public void run() {
                    work.run();
                }
            };
            worker.start();
        } catch (Throwable noThread) {
            work.run();
            return;
        }
        if (RuntimeThread.await(worker, SAVE_PATIENCE_MILLIS)) {
            Thread.currentThread().interrupt();
        }
    }
}
