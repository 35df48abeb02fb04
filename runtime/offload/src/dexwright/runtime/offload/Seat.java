package dexwright.runtime.offload;

/** One thread's dealings with one method. Only that thread writes here, so counting needs no lock. */
final class Seat {
    /** The reasons for which a call stays local unseen. */
    static final int NESTED = 0, MAIN_THREAD = 1, NEVER = 2, CHEAP = 3, NO_ROOM = 4;
    static final String[] REASONS = {"inside a local call", "on the main thread", "never was chosen", "too cheap", "no stack or memory"};

    /** After this many like calls in a row, one call in a window is looked at. */
    static final int PATIENCE = 64, WINDOW = 256;
    /** The same for a method that has had a costly call, or may have. */
    static final int LONG_PATIENCE = 1 << 14;

    final long[] counts = new long[REASONS.length];
    /** How many more calls are only counted, and under which reason. */
    int skips, why;

    /** The cheap or forbidden calls in a row. */
    int calm;
    int patience = PATIENCE;
    /** The thread's CPU time at the start of an open window of cheap calls, or -1. */
    double windowCpu = -1;

    void skip(int calls, int reason) {
        why = reason;
        skips = calls;
    }

    /** Counts a call towards a window, and reports whether one is due. */
    boolean isCalmAfter(int needed) {
        calm = Math.min(calm + 1, LONG_PATIENCE);
        return calm >= needed;
    }
}
