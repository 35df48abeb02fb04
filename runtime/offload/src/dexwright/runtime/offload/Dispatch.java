package dexwright.runtime.offload;

import dexwright.runtime.b0000000000000000.Platform;

/** What the prologue of a planned method calls. docs/remote-decisions.md has the rules. */
public final class Dispatch {
    /** That of the last thread to need a look-up, which saves a busy thread the next one. */
    private static Strand recent;
    private static boolean broken;

    private Dispatch() {}

    /** Returns null if the method is to run locally, with no further call to this class. */
    public static Call enter(int id) {
        try {
            Strand strand = recent;
            if (strand == null || strand.thread != Thread.currentThread()) {
                if (broken) {
                    return null;
                }
                strand = Decider.get().strand();
            }
            Seat seat = strand.seats[id];
            if (seat != null && seat.skips > 0) {
                seat.skips--;
                seat.counts[seat.why]++;
                return null;
            }
            recent = strand;
            return strand.enter(id);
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
