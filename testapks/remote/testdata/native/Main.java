import java.util.Arrays;

/** Calls native methods directly, from code that prints and so stays on the phone. */
public class Main {
    static class Filter {
        static {
            System.loadLibrary("roots");
        }

        int gain = 3;

        static native void blur(int[] pixels, int w, int h);
        static native double mix(boolean z, byte b, char c, short s, long j, float f, double d);
        static native int[] copy(int[] pixels);
        static native int check(int value);
        static native int count();
        static synchronized native int locked(int value);
        native int amplify(int value);
        native int overridden(int value);

        /** Has its native callee's name, and must keep its frame in a trace. */
        static int check(String text) {
            System.out.print("checking ");
            return check(text.length());
        }
    }

    static class Sharper extends Filter {
        @Override int overridden(int value) { return -value; }
    }

    static class Broken {
        static {
            if (System.nanoTime() != 0) throw new IllegalStateException("no library");
        }

        static native int negate(int value);
    }

    /** Relies on Filter to load the library. */
    static class Early {
        static native int twice(int value);
    }

    static void early() {
        try {
            System.out.println(Early.twice(4));
        } catch (UnsatisfiedLinkError e) {
            show(e);
        }
    }

    static void show(Throwable t) {
        System.out.println(t.getClass() + " " + (t instanceof LinkageError ? "" : t.getMessage()) + " " + Arrays.toString(t.getStackTrace()));
    }

    static void work() {
        early();
        int[] pixels = {9, 1, 8, 2, 7, 3};
        for (int i = 0; i < 3; i++) {
            Filter.blur(pixels, 3, 2);
            System.out.println(Arrays.toString(pixels));
        }
        System.out.println(Filter.mix(true, (byte) -2, '\uffff', (short) -4, 1L << 40, 0.5f, 0.25));
        early();
        int[] copy = pixels;
        synchronized (pixels) {
            copy = Filter.copy(copy);
            System.out.println(Arrays.toString(copy) + (copy == pixels));
            for (String text : new String[] {"one", ""}) {
                try {
                    System.out.println(Filter.check(text));
                } catch (IllegalArgumentException e) {
                    show(e);
                }
            }
        }
        System.out.println(Thread.holdsLock(pixels) + " " + Filter.count() + Filter.count() + Filter.locked(1));
        for (Filter filter : new Filter[] {new Filter(), new Sharper(), null}) {
            try {
                System.out.println(filter.amplify(5) + " " + filter.overridden(5));
            } catch (NullPointerException e) {
                show(e);
            }
        }
        for (int i = 0; i < 2; i++) {
            try {
                System.out.println(Broken.negate(1));
            } catch (LinkageError e) {
                show(e);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread background = new Thread() {
            @Override public void run() { work(); }
        };
        background.start();
        background.join();
    }
}
