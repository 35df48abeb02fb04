import android.system.ErrnoException;
import android.system.Os;
import android.system.StructPollfd;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.zip.Adler32;

/**
 * Rounds of work of many kinds, with pauses between them: Phases SEED ROUNDS WORK PAUSE_MS. The seed picks each round's
 * kind and size, so the same arguments always run the same instructions.
 */
class Phases {
    public static void main(String[] args) throws Exception {
        Random random = new Random(Long.parseLong(args[0]));
        int rounds = Integer.parseInt(args[1]), work = Integer.parseInt(args[2]), pause = Integer.parseInt(args[3]);
        Work mine = new Work(), theirs = new Work();
        for (int round = 0; round < rounds; round++) {
            Thread other = null;
            if (random.nextInt(5) == 0) {
                theirs.pick(random, work);
                other = new Thread(theirs, "worker");
                other.start();
            }
            mine.pick(random, work);
            mine.run();
            if (random.nextInt(4) == 0) useLibrary(random, mine);
            if (random.nextInt(30) == 0) transfer(random);
            if (other != null) other.join();
            if (random.nextInt(60) == 0) collect();
            Thread.sleep(random.nextInt(2 * pause + 1));
        }
        System.out.println(mine.sum + theirs.sum);
    }

    /** Calls the library: for milliseconds, for less than a sample, or with calls back. */
    static void useLibrary(Random random, Work work) {
        switch (random.nextInt(3)) {
            case 0:
                Arrays.sort(Arrays.copyOf(work.ints, 2000 + random.nextInt(6000)));
                break;
            case 1:
                Adler32 checksum = new Adler32();
                for (int i = 0; i < 40; i++) {
                    checksum.update(work.bytes, 0, 10000 + random.nextInt(50000));
                    work.hash(30);
                }
                break;
            default:
                List<Integer> list = new ArrayList<>();
                for (int i = 0; i < 60; i++) list.add(work.ints[i]);
                Collections.sort(list, new Descending());
        }
    }

    /** Os.poll, which here only waits, stands for the radio. A second transfer cuts the first one's tail short. */
    static void transfer(Random random) throws ErrnoException, InterruptedException {
        Os.poll(new StructPollfd[0], 3 + random.nextInt(20));
        if (random.nextBoolean()) {
            Thread.sleep(10);
            Os.poll(new StructPollfd[0], 2);
        }
    }

    /** The simulator takes this method's time as a collection's. Android's System.gc would only make a note to collect. */
    static void collect() {
        Runtime.getRuntime().gc();
    }
}

class Descending implements Comparator<Integer> {
    public int compare(Integer a, Integer b) {
        return b.compareTo(a);
    }
}
