import java.util.Arrays;

/** Runs some of Work's methods in turns, and prints the nanoseconds of each. This class is left without probes. */
class Timed {
    static final int TURNS = 50;
    static final String[] NAMES = {"hash", "filter", "move", "generate", "divide", "shuffle", "count", "interpret", "fold", "spin"};
    static final int[] KINDS = {0, 1, 2, 3, 4, 5, 6, 9, 10, 11};
    /** Each of the five costliest takes half as long again as the next. With probes, their order is another. */
    static final int[] SIZES = {2000, 6900, 8000, 1000, 8600, 1000, 800, 1000, 7200, 9000};

    public static void main(String[] args) {
        Work work = new Work();
        long[][] times = new long[KINDS.length][TURNS];
        for (int turn = 0; turn < TURNS; turn++) {
            for (int i = 0; i < KINDS.length; i++) {
                work.kind = KINDS[i];
                work.size = SIZES[i];
                work.bias = 128;
                long start = System.nanoTime();
                work.run();
                times[i][turn] = System.nanoTime() - start;
            }
        }
        // The median turn stands for them all, since another process may interrupt any one.
        for (int i = 0; i < KINDS.length; i++) {
            Arrays.sort(times[i]);
            System.out.println(NAMES[i] + " " + times[i][TURNS / 2] * TURNS);
        }
    }
}
