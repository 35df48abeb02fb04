package dexwright.runtime.offload;

/** Keeps something that has failed from being tried for a time that doubles with each failure in a row. */
final class Backoff {
    private static final double FIRST_SECONDS = 5, LONGEST_SECONDS = 600;

    private double pause, until;
    private String reason;
    private boolean refused;

    /** The pause is at least ten times what the failure took, which bounds the share of time lost. */
    synchronized void fail(String why, double took) {
        double now = Clock.seconds();
        // Calls that were under way together count as one failure.
        if (reason == null || now >= until) {
            pause = Math.min(LONGEST_SECONDS, Math.max(Math.max(FIRST_SECONDS, 2 * pause), 10 * took));
        }
        // Only another server, or the same one started anew, will answer otherwise.
        refused = why.startsWith("refused: ");
        until = now + (refused ? LONGEST_SECONDS : pause);
        reason = why;
    }

    synchronized void clear() {
        pause = 0;
        reason = null;
    }

    /** Returns the reason not to try now, or null. */
    synchronized String objection(boolean forced) {
        if (reason == null || Clock.seconds() >= until) {
            return null;
        }
        return refused ? reason : forced ? null : "backing off after: ".concat(reason);
    }
}
