package app;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

    static final class Faulty {
        static int count = Integer.parseInt("none");
    }

    static final class Sound {
        static int count = Integer.parseInt("4");
    }

    static int faulty(boolean touch) {
        return touch ? Faulty.count++ : 0;
    }

    static int sound() {
        return Sound.count++;
    }

    static int hash(List<Object> list) {
        return list.hashCode();
    }

    static String text(Object o) {
        return "is " + o;
    }

    static void write(ByteArrayOutputStream out) {
        out.write(1);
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
        for (boolean touch : new boolean[] {false, true, true}) {
            try {
                System.out.println(sound() + " " + faulty(touch));
            } catch (LinkageError e) {
                System.out.println(e.getClass());
            }
        }
        for (Object o : new Object[] {"word", new Object(), new int[1]}) {
            List<Object> list = new ArrayList<>(Arrays.asList(1, o));
            System.out.println((hash(list) == list.hashCode()) + " " + text(o).equals("is " + o) + " " + text(list).equals("is " + list));
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        inThreads(3, () -> {
            for (int i = 0; i < 10; i++) write(out);
        });
        System.out.println(out.size());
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
