package dexwright.runtime.offload;

import java.util.Random;

/** The adapter for Random, whose algorithm is part of its specification. The bits are the seed, and the spare Gaussian if there is one. */
final class Generators extends Adapter {
    private static final long MULTIPLIER = 0x5DEECE66DL, ADDEND = 11, MASK = (1L << 48) - 1;
    /** Times MULTIPLIER, this is 1 in 48 bits. */
    private static final long INVERSE = 0xDFE05BCB1365L;
    /** How many steps back the call that left a spare Gaussian is looked for. */
    private static final int REACH = 1 << 14;

    private static final class Counting extends Random {
        private static final long serialVersionUID = 1;
        int steps;

        @Override
        protected int next(int bits) {
            steps++;
            return super.next(bits);
        }
    }

    @Override
    Content read(Object o) throws StayLocal {
        return Content.of(Content.NO_DATA, SerialForm.ofRandom((Random) o));
    }

    @Override
    Object make(Class<?> type, Content content) {
        return new Random(0);
    }

    /** No method sets the spare Gaussian, so this goes back to the call that made it, and from there forward again. */
    @Override
    void fill(Object o, Content content) throws StayLocal {
        Random random = (Random) o;
        long seed = content.bits[0];
        if (content.bits.length == 1) {
            random.setSeed(seed ^ MULTIPLIER);
            return;
        }
        Counting trial = new Counting();
        for (int back = 1; back <= REACH; back++) {
            seed = (seed - ADDEND) * INVERSE & MASK;
            trial.setSeed(seed ^ MULTIPLIER);
            trial.steps = 0;
            trial.nextGaussian();
            if (trial.steps > back || Double.doubleToRawLongBits(trial.nextGaussian()) != content.bits[1]) continue;
            random.setSeed(seed ^ MULTIPLIER);
            random.nextGaussian();
            for (int i = trial.steps; i < back; i++) random.nextInt();
            return;
        }
        throw new StayLocal("a Random holds an old spare Gaussian");
    }
}
