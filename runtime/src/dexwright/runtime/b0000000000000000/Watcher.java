package dexwright.runtime.b0000000000000000;

/**
 * Saves the counts twice a second, and once more when the app's last thread has ended. Android runs no shutdown hook
 * at that point, so this is not a daemon: the process waits for it.
 */
final class Watcher extends RuntimeThread {
    private static final long PERIOD_MILLIS = 500;

    private final Recording recording;

    Watcher(Recording recording) {
        super("recorder");
        this.recording = recording;
    }

    @Override
    public void run() {
        long due = nowMillis() + PERIOD_MILLIS;
        isAsked(); // which makes the process known to the others
        for (Thread app = appThread(); app != null; app = app.isAlive() ? app : appThread()) {
            await(app, due - nowMillis());
            if (nowMillis() >= due) {
                due = nowMillis() + PERIOD_MILLIS;
                saveAndAnswer();
            }
        }
        recording.flush();
    }

    private void saveAndAnswer() {
        boolean asked = isAsked();
        long began = System.nanoTime();
        recording.flush();
        try {
            if (asked) {
                Siblings.answer(began);
            }
        } catch (Throwable unwritable) {
            // The process that asked will say so.
        }
    }

    private static boolean isAsked() {
        try {
            return Siblings.isAsked();
        } catch (Throwable noStorageOrMemory) {
            return false;
        }
    }

    /** For a process that was already exiting at its first probe: nothing tells when it will end. */
    static final class Hurried extends RuntimeThread {
        private final Recording recording;

        Hurried(Recording recording) {
            super("exit");
            this.recording = recording;
            setDaemon(true);
        }

        @Override
        public void run() {
            for (;;) {
                recording.flush();
                await(this, 1);
            }
        }
    }
}
