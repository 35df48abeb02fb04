import java.util.Random;

/** Two threads spend CPU time in bytecode, a library and the kernel, and print how much by their own clocks. */
public class Main extends Thread {
    static native long cpuNanos();
    static native int spin(int rounds);
    static native int readZeros();
    static native int ask(int[] numbers, int rounds, boolean never);

    static volatile int sink;

    /** A trace of paths leaves this class out, since an event for each round would cost more than the round. */
    static class Loop {
        static int mix(int rounds) {
            int x = 1;
            for (int i = 0; i < rounds; i++) {
                x = x * 31 + (x >>> 7) ^ i;
            }
            return x;
        }
    }

    static void inBytecode(long until) {
        while (cpuNanos() < until) {
            sink = Loop.mix(50000);
        }
    }

    static void inLibrary(long until) {
        while (cpuNanos() < until) {
            sink = spin(500000); // calls spin
        }
    }

    static void inKernel(long until) {
        while (cpuNanos() < until) {
            sink = readZeros(); // calls readZeros
        }
    }

    static void inRuntime(long until) {
        while (cpuNanos() < until) {
            sink = ask(new int[64], 1000, false);
        }
    }

    /** The library calls this. The native method that it calls makes JNI calls of its own. */
    static void callback() {
        sink = System.mapLibraryName("x").length();
    }

    static final String[] METHODS = {"inBytecode", "inLibrary", "inKernel", "inRuntime"};

    final int[] millis;

    Main(String name, int... millis) {
        super(name);
        this.millis = millis;
    }

    @Override
    public void run() {
        long[] spent = new long[millis.length];
        Random random = new Random(getName().hashCode());
        for (int round = 0; round < 10; round++) {
            for (int i = 0; i < millis.length; i++) {
                long start = cpuNanos(), until = start + millis[i] * (50000L + random.nextInt(100000));
                switch (i) {
                    case 0: inBytecode(until); break;
                    case 1: inLibrary(until); break;
                    case 2: inKernel(until); break;
                    default: inRuntime(until);
                }
                spent[i] += cpuNanos() - start;
            }
        }
        for (int i = 0; i < millis.length; i++) {
            System.out.println(getName() + " " + METHODS[i] + " " + spent[i]);
        }
    }

    public static void main(String[] args) throws InterruptedException {
        System.loadLibrary("shares");
        Main[] threads = args.length > 0
                ? new Main[] {new Main("asker", 0, 0, 0, 300)}
                : new Main[] {new Main("left", 250, 150, 100), new Main("right", 75, 175, 250)};
        for (Main thread : threads) {
            thread.start();
        }
        for (Main thread : threads) {
            thread.join();
        }
        // This ends the trace.
        System.exit(0);
    }
}
