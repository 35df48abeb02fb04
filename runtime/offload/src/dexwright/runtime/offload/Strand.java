package dexwright.runtime.offload;

/** What the decision maker knows of one thread. */
final class Strand {
    /** A window that took the CPU time of this many of the cheapest calls worth sending may have hidden one. */
    private static final int SUSPICIOUS = 16;

    final Thread thread = Thread.currentThread();
    final Seat[] seats;
    final Decider decider;
    final boolean isMain = Host.isMainThread();

    /** While it is set, every call on this thread stays local. */
    boolean closed;
    /** What the thread's remote calls would have added to its clocks had they run here, so that callers can be measured. */
    double creditCpu, creditWall;
    /** The remote calls for which that is not known. */
    int uncredited;

    Strand(Decider decider) {
        this.decider = decider;
        seats = new Seat[decider.plan.methods.length];
    }

    Call enter(int id) {
        if (seats[id] == null) {
            seats[id] = new Seat();
        }
        Seat seat = seats[id];
        Profile profile = decider.profiles[id];
        if (closed) {
            seat.counts[Seat.NESTED]++;
            return null;
        }
        if (isMain && !profile.method.mainThread) {
            seat.skip(Integer.MAX_VALUE, Seat.MAIN_THREAD);
            seat.counts[Seat.MAIN_THREAD]++;
            return null;
        }
        String mode = decider.mode();
        if (mode.equals(Decider.NEVER)) {
            seat.skip(seat.isCalmAfter(Seat.PATIENCE) ? Seat.WINDOW : 0, Seat.NEVER);
            seat.counts[Seat.NEVER]++;
            decider.saver.standIn(this);
            return null;
        }
        if (seat.windowCpu >= 0) {
            if (Clock.cpuSeconds() - seat.windowCpu > SUSPICIOUS * decider.device.cheapSeconds) {
                seat.patience = Math.min(4 * seat.patience, Seat.LONG_PATIENCE);
                seat.calm = 0;
            }
            seat.windowCpu = -1;
        }
        Visit visit = new Visit(this, seat, profile, mode.equals(Decider.ALWAYS));
        // A recursion is one call. Other methods that this one calls decide for themselves.
        seat.skip(Integer.MAX_VALUE, Seat.NESTED);
        return visit;
    }
}
