package dexwright.runtime.offload;

import dexwright.runtime.b0000000000000000.Platform;
import dexwright.runtime.b0000000000000000.RuntimeThread;
import java.io.File;
import java.io.IOException;

/**
 * Saves what has changed twice a second, and once more when the app's last thread has ended. Android runs no shutdown
 * hook at that point, so this is not a daemon: the process waits for it.
 */
final class Saver extends RuntimeThread {
    private static final long PERIOD_MILLIS = 500;

    private final Decider decider;
    /** Tells this process's file from others, and from copies of itself. */
    private final String process = System.currentTimeMillis() + "-" + android.system.Os.getpid();
    private final Object lock = new Object();
    private volatile boolean unstarted;
    private File file;
    private String saved = "";
    private long saves;
    private boolean complained;

    Saver(Decider decider) {
        super("offload");
        this.decider = decider;
    }

    void watch() {
        try {
            start();
        } catch (InternalError | OutOfMemoryError noThread) {
            unstarted = true;
        }
        try {
            Runtime.getRuntime().addShutdownHook(new RuntimeThread("offload-exit") {
                @Override
                public void run() {
                    save();
                }
            });
        } catch (RuntimeException | VirtualMachineError exiting) {
            // What the saver has written by the end must do.
        }
    }

    @Override
    public void run() {
        for (Thread app = appThread(); app != null; app = app.isAlive() ? app : appThread()) {
            await(app, PERIOD_MILLIS);
            save();
        }
        save();
    }

    /** Does the saver's work if it could not start, as on a bare runtime once main has returned. */
    void standIn(Strand strand) {
        if (unstarted && !strand.isMain) {
            save();
        }
    }

    void save() {
        synchronized (lock) {
            try {
                saveDecisions();
                if (decider.profilesChanged) {
                    decider.profilesChanged = false;
                    ProfileFile.write(decider);
                }
            } catch (Throwable failure) {
                decider.profilesChanged = true;
                if (!complained) {
                    complained = true;
                    Platform.complain("cannot save the offloading decisions, and will keep trying: ", failure);
                }
            }
        }
    }

    private void saveDecisions() throws IOException {
        String lines = decider.ledger.lines();
        // A test runner may have deleted the app's files.
        boolean gone = file == null || !file.exists();
        if (!lines.isEmpty() && (gone || !lines.equals(saved))) {
            file = gone ? decider.store.file(process + ".dwoff") : file;
            decider.store.write(file, "decisions", "process\t" + process + "\t" + ++saves + "\n" + lines);
            saved = lines;
        }
    }
}
