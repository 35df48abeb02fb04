package app;

import java.util.Arrays;
import java.util.Vector;

/** Methods that could tell the server from the phone. */
final class Devious {
    static final class Plain {}

    static final class Unnamed {}

    static final class Hashed {
        @Override
        public int hashCode() {
            return 7;
        }
    }

    static int allocate(int bytes) {
        try {
            return new byte[bytes].length;
        } catch (Throwable e) {
            return -1;
        }
    }

    static int recurse(int depth) {
        try {
            return depth == 0 ? 0 : 1 + recurse(depth - 1);
        } catch (StackOverflowError e) {
            return 0;
        }
    }

    static int divide(int by) {
        try {
            return 6 / by;
        } catch (Throwable e) {
            return e instanceof ArithmeticException ? -1 : -2;
        }
    }

    static String className(Object o) {
        return o.getClass().getName();
    }

    static String show(Object o, Plain keptOnTheServer, Hashed too) {
        return "" + Arrays.asList(o);
    }

    static void append(StringBuffer text, Vector<Integer> numbers) {
        text.append('x');
        numbers.add(1);
    }

    static void run() throws InterruptedException {
        System.out.println(allocate(80 << 20) + " " + allocate(1) + " " + divide(0) + " " + divide(2));
        inThreads(1, () -> System.out.println(recurse(600000) + " " + recurse(3)));
        for (Object o : new Object[] {new Plain(), new Unnamed(), new Hashed()}) {
            System.out.println(className(o) + " " + show(o, null, null).equals("[" + o + "]"));
        }
        StringBuffer text = new StringBuffer();
        Vector<Integer> numbers = new Vector<>();
        inThreads(3, () -> {
            for (int i = 0; i < 20; i++) append(text, numbers);
        });
        System.out.println(text.length() + " " + numbers.size());
    }

    private static void inThreads(int count, Runnable work) throws InterruptedException {
        Thread[] threads = new Thread[count];
        for (int i = 0; i < count; i++) (threads[i] = new Thread(null, work, "deep", 512 << 20)).start();
        for (Thread thread : threads) thread.join();
    }
}
