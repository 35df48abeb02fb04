package dexwright.runtime.offload;

import dexwright.runtime.b0000000000000000.Platform;

/** What the prologue of a planned method calls. docs/remote-decisions.md has the rules. */
public final class Dispatch {
    /** These take some 64 KB when compiled, and more when interpreted. This class has no initialiser, which could overflow. */
    private static final int HEADROOM_FRAMES = 256;

    /** That of the last thread to need a look-up, which saves a busy thread the next one. */
    private static Strand recent;
    private static boolean broken;

    private Dispatch() {}

    /** Returns null if the method is to run locally, with no further call to this class. */
    public static Call enter(int id) {
        try {
            Strand strand = recent;
            if (strand == null || strand.thread != Thread.currentThread()) {
                strand = strand == null ? null : strand.decider.strands.get();
            }
            Seat seat = strand == null ? null : strand.seats[id];
            if (seat != null && seat.skips > 0) {
                seat.skips--;
                seat.counts[seat.why]++;
                return null;
            }
            return broken ? null : look(strand, seat, id);
        } catch (VirtualMachineError noStackOrMemory) {
            return null;
        } catch (Throwable defect) {
            if (!broken) {
                broken = true;
                Platform.complain("offloading cannot start, so every call stays local: ", defect);
            }
            return null;
        }
    }

    private static Call look(Strand strand, Seat seat, int id) {
        if (seat == null && !hasRoom()) {
            return null;
        }
        strand = strand != null ? strand : Decider.get().strand();
        recent = strand;
        return strand.enter(id);
    }

    /**
     * Must hold before anything that may initialise a class. One whose initialiser overflows the stack is lost for good, to
     * the app too if it is the platform's.
     */
    static boolean hasRoom() {
        try {
            descend(HEADROOM_FRAMES, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
            return true;
        } catch (StackOverflowError nearlyFull) {
            return false;
        }
    }

    /** Each value is passed on and needed afterwards, so that even a compiled frame is large. */
    private static long descend(int frames, long a, long b, long c, long d, long e, long f, long g, long h,
            long i, long j, long k, long l, long m, long n, long o, long p) {
        return frames == 0 ? 0 : descend(frames - 1, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, a)
                + a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p;
    }

    /** Reports whether the call ran on the server. Its changes are then applied, and it needs no {@link #leave}. */
    public static boolean attempt(Call call) {
        Visit visit = (Visit) call;
        visit.strand.closed = true;
        try {
            visit.attempt();
        } catch (Throwable noStackOrMemory) {
            // Whatever failed after the reply was applied, the method must not run again.
        }
        visit.args = null;
        visit.strand.closed = visit.closes;
        if (visit.applied) {
            visit.seat.skips = 0;
        }
        return visit.applied;
    }

    /** Ends a local run. */
    public static void leave(Call call) {
        Visit visit = (Visit) call;
        visit.seat.skips = 0;
        visit.strand.closed = false;
        try {
            visit.leave();
        } catch (Throwable noStackOrMemory) {
            // This run goes unmeasured.
        }
    }
}
