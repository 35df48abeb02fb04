package dexwright.runtime;

import dexwright.runtime.b0000000000000000.Exporter;
import dexwright.runtime.b0000000000000000.Recorder;

/**
 * What a test can ask of the runtime. The class has this name in every instrumented app, and is meant to be called by
 * reflection. Any thread may call it, and nothing here throws.
 */
public final class Dexwright {
    private static volatile String label;
    private static volatile long firstCall;

    private Dexwright() {}

    /** Has each of the app's processes write what it has recorded so far, and go on with the same recording. */
    public static void save() {
        noteCall();
        Recorder.saveEverywhere();
    }

    /** Discards the current recording, and starts one from zero with the same label. */
    public static void reset() {
        noteCall();
        Recorder.split(label, false);
    }

    /**
     * Ends the current recording, and starts one with the label, which may be null. Returns the path of the finished
     * file, or null if there is none.
     */
    public static String split(String newLabel) {
        noteCall();
        label = newLabel;
        return Recorder.split(newLabel, true);
    }

    /** Is {@link #exportTo}, with the folder {@code dexwright} in AndroidX Test's storage for output files. */
    public static int export() {
        return exportTo(null);
    }

    /**
     * Ends the current recording, and copies those of this run to a folder: those of the app's live
     * processes, and any begun meanwhile. Returns how many, or -1 after a failure, which it logs.
     */
    public static int exportTo(String folder) {
        noteCall();
        return Exporter.export(folder, label, firstCall);
    }

    static void noteCall() {
        if (firstCall == 0) {
            firstCall = System.currentTimeMillis();
        }
    }
}
