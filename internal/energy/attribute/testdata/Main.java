import java.util.Arrays;
import java.util.Random;

/** Calls the platform in each of the ways that are told apart. */
public class Main {
    /** Its start and join are inherited. */
    static final class Worker extends Thread {
        @Override
        public void run() {}
    }

    static void collect() {
        Runtime.getRuntime().gc();
    }

    static void handOver() throws InterruptedException {
        Worker worker = new Worker();
        worker.start();
        worker.join();
    }

    static void nap() throws InterruptedException {
        Thread.sleep(10);
    }

    static void sort(long[] numbers) {
        Arrays.sort(numbers.clone());
    }

    public static void main(String[] args) throws InterruptedException {
        long[] numbers = new long[20000];
        Random random = new Random(1);
        for (int i = 0; i < numbers.length; i += 10) {
            numbers[i] = random.nextLong();
        }
        for (int i = 0; i < 5; i++) {
            collect();
            handOver();
            nap();
            for (int j = 0; j < 10; j++) {
                sort(numbers);
            }
        }
    }
}
