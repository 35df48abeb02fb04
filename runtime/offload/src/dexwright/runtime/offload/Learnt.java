package dexwright.runtime.offload;

/**
 * A running mean of something that only a remote call shows. It lapses, or a bad spell that keeps calls local would
 * never be seen to end. Its owner locks.
 */
final class Learnt {
    private static final double LIFE_SECONDS = 600;

    private double value, taken = Double.NEGATIVE_INFINITY;

    boolean isKnown() {
        return Clock.seconds() - taken < LIFE_SECONDS;
    }

    double or(double assumed) {
        return isKnown() ? value : assumed;
    }

    void add(double seen) {
        value = (or(seen) + seen) / 2;
        taken = Clock.seconds();
    }

    void forget() {
        taken = Double.NEGATIVE_INFINITY;
    }
}
