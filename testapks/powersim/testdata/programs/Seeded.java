import java.util.Random;

/**
 * Work with N collections and N thread switches at random places: Seeded N. It prints when each began and ended.
 * Half of them lie on paths of their own. The others lie on a path that mostly runs without one, as real ones do.
 * A collection is Runtime.gc, since Android's System.gc only makes a note to collect.
 */
class Seeded {
    public static void main(String[] args) throws InterruptedException {
        Seeds.plan(Integer.parseInt(args[0]));
        Random random = new Random(1);
        Work work = new Work();
        for (int step = 0; step < Seeds.STEPS; step++) {
            work.pick(random, 40);
            work.run();
            inTheOpen(step);
            hidden(step);
        }
        Seeds.print();
    }

    static void inTheOpen(int step) throws InterruptedException {
        if (Seeds.PLAN[step] == Seeds.COLLECT) {
            long start = System.nanoTime();
            Runtime.getRuntime().gc();
            Seeds.note(start);
        } else if (Seeds.PLAN[step] == Seeds.SWITCH) {
            Thread other = new Thread();
            long start = System.nanoTime();
            other.start();
            other.join();
            Seeds.note(start);
        }
    }

    static void hidden(int step) throws InterruptedException {
        Seeds.maybe(step);
    }
}

/** This class is left without probes. */
class Seeds {
    static final int STEPS = 10000, COLLECT = 1, SWITCH = 2, HIDDEN_COLLECT = 3, HIDDEN_SWITCH = 4;
    static final int[] PLAN = new int[STEPS];
    static final long[] TIMES = new long[2 * STEPS];
    static int noted;

    static void plan(int n) {
        Random random = new Random(n);
        for (int placed = 0; placed < 2 * n; ) {
            int step = random.nextInt(STEPS);
            if (PLAN[step] == 0) PLAN[step] = 1 + placed++ % 4;
        }
    }

    static void maybe(int step) throws InterruptedException {
        if (PLAN[step] < HIDDEN_COLLECT) return;
        Thread other = new Thread();
        long start = System.nanoTime();
        if (PLAN[step] == HIDDEN_COLLECT) {
            Runtime.getRuntime().gc();
        } else {
            other.start();
            other.join();
        }
        note(start);
    }

    static void note(long start) {
        TIMES[noted++] = start;
        TIMES[noted++] = System.nanoTime();
    }

    static void print() {
        for (int i = 0; i < noted; i += 2) System.out.println(TIMES[i] + " " + TIMES[i + 1]);
    }
}
